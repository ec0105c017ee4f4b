# What either debugger must say of parts/relay.m.
# shellcheck shell=bash

check_tail_calls() {
  source=${parts:?}/relay.m
  build gnustep-2.2 libobjc-nsobject -O2
  start
  ask step "$(stop_at relay)"
  ask step "$(stop_at lap)" '!Breakpoint'
  break_at second
  ask continue "$(stop_at second)"
  ask step "$(stop_at rest)"
  ask step '\bmain\b.* at .*relay.m:[1-9]' '!Breakpoint'
  finish
  converse ./program
}

# --leaks adds a thread that the C library does not know of.
check_attaching() {
  [[ $(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null) != [23] ]] || { echo 'no debugger may attach here'; exit 77; }
  source=$parts/relay.m
  build gnustep-2.2 libobjc-nsobject -O2
  "$PREFIX/bin/objc-run" --leaks ./program waiting &>output &
  waiting=$!
  trap 'kill -KILL $waiting' EXIT
  until [[ -e waiting ]]; do
    kill -0 $waiting
    sleep 0.05
  done
  ask 'po runner->_laps' '^1$'
  ask_gdb 'thread 2'
  ask_lldb 'thread select 2'
  ask 'po [runner lap]' 'the thread objc-report cannot run'
  ask_gdb 'thread 1'
  ask_lldb 'thread select 1'
  ask 'po [runner lap]' '^2$'
  ask detach
  if [[ ${debugger:?} == gdb ]]; then
    converse_directly -iex "add-auto-load-safe-path $PREFIX" -p $waiting
  else
    converse_directly -O "command script import '${scripts:?}/objc_lldb.py'" -p $waiting
  fi
  wait $waiting
  trap - EXIT
  grep -q 'finished with a sum' output
}
