# Runs commands in gdb or lldb, and checks what each prints. The script sets `debugger` first.
# shellcheck shell=bash
parts=$ROOT/clang-fixtures/debugging/parts
scripts=$PREFIX/share/libobjc-rs
read -ra clang <<<"$CLANG"
# No user's settings, no downloads, and a home for a Foundation's defaults.
export HOME=$PWD DEBUGINFOD_URLS='' LC_ALL=C.UTF-8
unset OBJC_DIAGNOSTICS
export address='0x[0-9a-f]+' scripts

case ${debugger:?} in
  gdb) tool=$(command -v "gdb${EMULATOR:+-multiarch}" || true) ;;
  lldb) tool=$({ compgen -c lldb || true; } | { grep -Ex 'lldb-(19|[2-9][0-9])' || true; } | sort | tail -n 1) ;;
esac
[[ $tool ]] || { echo "$debugger is not installed"; exit 77; }

commands=() patterns=()
# Whether the debugger gets the runtime's debug information, as it does from the Debian package.
reads_runtime_source=false

# Usage: ask COMMAND [PATTERN ...]
# The command's output must match each Perl pattern, and none that begins with `!`.
ask() {
  commands+=("$1")
  patterns+=("$(printf '%s\n' "${@:2}")")
}
ask_gdb() { [[ $debugger != gdb ]] || ask "$@"; }
ask_lldb() { [[ $debugger != lldb ]] || ask "$@"; }

# Prints the number of the line of `source` that has the comment "at $1".
line_of() { grep -n -F "/* at $1 */" "${source:?}" | cut -d : -f 1; }
# Prints a pattern for a stop at that line.
stop_at() { if [[ $debugger == gdb ]]; then echo "^$(line_of "$1")\\t"; else echo "frame #.*:$(line_of "$1")\\b"; fi; }
break_at() { ask "tbreak ${source##*/}:$(line_of "$1")"; }

write_commands() {
  local index
  for index in "${!commands[@]}"; do
    if [[ $debugger == gdb ]]; then printf 'echo \\n# %s\\n\n' "$index"; else echo "# $index"; fi
    printf '%s\n' "${commands[index]}"
  done
}

check_answers() {
  local index pattern wanted found
  sed -E 's/^\(lldb\) (# [0-9]+)$/\1/; /^\(lldb\)/d' log |
    awk '/^# [0-9]+$/ { file = "answer." $2; printf "" >file; next } file { print >file }'
  for index in "${!commands[@]}"; do
    while read -r pattern; do
      wanted=true found=true
      [[ $pattern != '!'* ]] || wanted=false
      [[ -z $pattern ]] || grep -qzP -- "(?m)${pattern#!}" "answer.$index" || found=false
      [[ $found != "$wanted" ]] || continue
      echo "'${commands[index]}' does not fit '$pattern'. It printed:" >&2
      cat "answer.$index" >&2
      exit 1
    done <<<"${patterns[index]}"
  done
  if grep -E 'Python Exception|Traceback|occurred in Python|Unable to determine target|has been declined' log >&2; then exit 1; fi
  rm answer.*
  commands=() patterns=()
}

# Writes the commands, and sets `options` to what makes the debugger run them.
prepare() {
  write_commands >commands
  if [[ $debugger == gdb ]]; then
    printf 'set %s\n' 'debuginfod enabled off' 'prompt' 'confirm off' 'width 0' 'height 0' >settings
    ! $reads_runtime_source || echo "set debug-file-directory $PREFIX/lib/debug" >>settings
    options=(-q -nx -ix settings)
  else
    printf 'settings set %s\n' 'symbols.enable-external-lookup false' 'stop-disassembly-display never' >settings
    ! $reads_runtime_source || echo "settings set target.debug-file-search-paths '$PREFIX/lib/debug'" >>settings
    echo 'command source --stop-on-error false --stop-on-continue false commands' >start
    options=(--no-lldbinit --batch -S settings -s start)
  fi
}

# Usage: converse OBJC_RUN_ARGUMENT ...
converse() {
  prepare
  "$PREFIX/bin/objc-run" --debugger "$tool ${options[*]}" "$@" <commands >log 2>&1 || true
  check_answers
}

# Usage: converse_directly DEBUGGER_ARGUMENT ...
converse_directly() {
  prepare
  : >log
  "$tool" "${options[@]}" "$@" <commands >>log 2>&1 || true
  check_answers
}

# Usage: converse_about_core PROGRAM ARGUMENT ...
# The program must abort. gdb finds the script by itself, from a prefix that it has been told to trust.
converse_about_core() {
  [[ $(</proc/sys/kernel/core_pattern) =~ ^core[^/]*$ && $(ulimit -Hc) == unlimited ]] ||
    { echo 'this machine writes no core dump into the current folder'; exit 77; }
  (ulimit -c unlimited && "$@" || true) &>/dev/null
  if [[ $debugger == gdb ]]; then
    converse_directly -iex "add-auto-load-safe-path $PREFIX" "$1" core*
  else
    converse_directly -O "command script import '$scripts/objc_lldb.py'" "$1" --core core*
  fi
}

# Usage: build ABI PACKAGE [FLAG ...]
# Builds `source` as ./program. The ABI `gcc-itself` stands for that compiler.
build() {
  local compiler=("${clang[@]}" "-fobjc-runtime=$1" -fblocks) flags
  [[ $1 != gcc-itself ]] || compiler=("${CROSS}gcc" -std=gnu11 -fobjc-exceptions)
  [[ $1 != gcc* && $1 != gnustep-1* && $1 != objfw ]] || compiler+=(-fconstant-string-class=NSConstantString)
  read -ra flags < <(pkg-config --cflags --libs "$2")
  "${compiler[@]}" -g -Wall -Wextra -Werror -fexceptions -pthread "$source" "${@:3}" "${flags[@]}" -o program
}
