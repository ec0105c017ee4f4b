#!/bin/bash
# Reports from a process that is still running, or that ends in an unusual way or place.
# test-needs: native
# test-case: signals
# test-case: requests
# test-case: other-user
# test-case: closed-pipe
# test-case: full-pipe
# test-case: small-stack
# test-case: without-proc
# test-case: without-analysis
# test-case: forks
# test-case: suppressions
set -euo pipefail
# shellcheck source=clang-fixtures/diagnostics/support/objc-run.sh
source "$ROOT/clang-fixtures/diagnostics/support/objc-run.sh"
read -ra clang <<<"${CLANG:?}"
read -ra link < <(pkg-config --cflags --libs libobjc-nsobject)
"${clang[@]}" -g -Wall -Wextra -Werror -pthread -I"$ROOT/clang-fixtures/support" "$(dirname "$0")/parts/server.c" \
  "${link[@]}" -o server

signals() {
  for end in 'TERM 143' 'INT 130'; do
    serve "$objc_run" --fail-on-leaks --error-exitcode 3 ./server
    request lose
    stop "${end% *}" "${end#* }"
    has served 'lost: 3 Lost ('
  done
  # The program sees the default action.
  serve "$objc_run" --leaks ./server
  request handle-if-default
  stop TERM 7
  serve "$objc_run" --leaks ./server
  request chain
  stop TERM 143
  run 143 "$objc_run" --leaks ./server <<<'lose set-default kill-from-thread' && has err 'lost: 3 Lost ('
  run 143 "$objc_run" --leaks ./server <<<'lose set-default-strictly kill-from-thread' && has err 'lost: 3 Lost ('
  run 0 "$objc_run" --leaks ./server <<<'vfork-and-die lose' && has err 'lost: 3 Lost ('
  # The program's own handler calls exit, wherever the signal finds it.
  for _ in {1..10}; do
    serve "$objc_run" --leaks ./server
    request cycle && request handle && request churn
    stop TERM 7
    has served 'retain cycle: Cyclic'
  done
}

requests() {
  serve "$objc_run" --leaks ./server
  request lose && request poll
  run 0 "$objc_run" --report "$server" --why Kept --graph cycles.dot
  has out 'lost: 3 Lost ('
  has out '1 by the variable kept (server) -> Kept'
  run 125 "$objc_run" --report "$server" --stats && has err 'it was not started with --stats'
  request no-children && request lose
  run 0 "$objc_run" --report "$server" --json --output report
  python3 - <<'END'
import json
(growth,) = [record for record in map(json.loads, open("report")) if record["kind"] == "growth"]
assert [(row["class"], row["growth"], row["count"]) for row in growth["classes"]] == [("Lost", 3, 6)], growth
END
  request write
  run 0 "$objc_run" --report "$server" && has out 'another thread was not stopped'
  request read && request churn
  for _ in {1..10}; do run 0 "$objc_run" --report "$server" && has out '; 6 lost'; done
  stop KILL 137
  is_empty served
  run 125 "$objc_run" --report "$server" && has err 'there is no such process'

  serve "$objc_run" --leaks --no-listener ./server
  run 125 "$objc_run" --report "$server" && has err 'it is not listening'
  stop TERM 143
}

other-user() {
  local other=(setpriv --reuid 65534 --regid 65534 --clear-groups)
  "${other[@]}" true 2>/dev/null || { echo 'cannot become another user here'; exit 77; }
  serve "$objc_run" --leaks ./server
  # That user may not reach the program by its path.
  run 125 "${other[@]}" /proc/self/fd/9 --report "$server" 9<"$objc_run"
  has err 'only the user who started it may ask'
  is_empty out
  request drop-root
  run 0 "${other[@]}" /proc/self/fd/9 --report "$server" 9<"$objc_run" && has out '0 retain cycles'
  cat /proc/"$server"/task/*/status >ids && lacks ids $'Uid:\t0'
  stop TERM 143
}

closed-pipe() {
  mkfifo pipe
  exec 8<>pipe
  exec 9>pipe 8<&-
  env --default-signal=PIPE "$objc_run" --leaks ./server <<<lose >out 2>&9
}

# Nobody reads the report, and the signal still ends the program.
full-pipe() {
  mkfifo served
  exec 8<>served
  serve "$objc_run" --leaks ./server
  dd if=/dev/zero of=served oflag=nonblock bs=4096 2>/dev/null || true
  stop TERM 143
}

small-stack() {
  run 5 "$objc_run" --leaks --stats ./server <<<'cycle small-exit'
  has err 'retain cycle: Cyclic'
  has err 'parts/server.c:'
  run 134 "$objc_run" --zombies --history Kept ./server <<<small-zombie
  has err 'use_freed_object ('
}

without-proc() {
  local hidden=(unshare --map-root-user --mount sh -c 'mount -t tmpfs none /proc && exec "$@"' sh)
  "${hidden[@]}" true 2>/dev/null || { echo 'cannot hide /proc here'; exit 77; }
  run 0 "${hidden[@]}" env OBJC_DIAGNOSTICS=leaks ./server <<<'lose cycle'
  has err '/proc cannot be read, so no lost object is reported'
  has err 'retain cycle: Cyclic'
}

without-analysis() {
  mkdir prefix && cp -a "$PREFIX/bin" "$PREFIX/lib" prefix
  rm prefix/lib/libobjc-rs/analysis.so
  run 0 prefix/bin/objc-run --leaks ./server <<<lose && has err analysis.so
  run 134 prefix/bin/objc-run --zombies ./server <<<small-zombie && has err 'after it was freed'
}

forks() {
  run 0 "$objc_run" --graph cycles.dot ./server <<<'lose fork cycle'
  has cycles.dot '"Cyclic"' && lacks cycles.dot ChildCyclic
  has cycles.*.dot ChildCyclic
  (($(grep -c 'lost: 3 Lost' err) == 1)) || fail 'the child reports what its parent lost'
}

suppressions() {
  local strict=("$objc_run" --fail-on-leaks --error-exitcode 3)
  run 3 "${strict[@]}" ./server <<<'lose cycle'
  { printf '\xef\xbb\xbf# known\n\n'; grep suppress: err; } | sed 's/$/\r/' >known
  run 0 "${strict[@]}" --suppress known ./server <<<'lose cycle' && has err '0 lost; 5 suppressed'
  for line in 'class:L*' frame:lose 'lost class:NSObject' frame:server; do
    echo "$line" >known
    run 0 "${strict[@]}" --suppress known ./server <<<lose
  done
  for line in class:Los 'retain-cycle class:Lost' 'class:Lost frame:make_cycle'; do
    echo "$line" >known
    run 3 "${strict[@]}" --suppress known ./server <<<lose
  done
  printf '\nleak:Lost\n' >known
  run 125 "${strict[@]}" --suppress known ./server && has err "known:2: 'leak:Lost' is not"
  run 125 "${strict[@]}" --suppress absent ./server && has err 'absent: No such file'
}

"$1"
