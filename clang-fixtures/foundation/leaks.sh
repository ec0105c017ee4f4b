#!/bin/bash
# Lost objects, cycles, owners, histories and growth, on Debian's Foundation and on one for the gnustep-2 ABI.
# test-needs: native
# test-case: debian-cycles
# test-case: debian-lost
# test-case: debian-history
# test-case: debian-running
# test-case: debian-example
# test-case: gnustep2-cycles
# test-case: gnustep2-lost
# test-case: gnustep2-history
# test-case: gnustep2-running
set -euo pipefail
# shellcheck source=clang-fixtures/foundation/support/debian.sh
source "$ROOT/clang-fixtures/foundation/support/debian.sh"
# shellcheck source=clang-fixtures/diagnostics/support/objc-run.sh
source "$ROOT/clang-fixtures/diagnostics/support/objc-run.sh"

if [[ $1 == gnustep2-* ]]; then
  [[ $FOUNDATION ]] || { echo "FOUNDATION is not set; see \`make foundation\`"; exit 77; }
  read -ra cflags < <(pkg-config --cflags libobjc)
  read -ra libs < <(pkg-config --libs libobjc)
  cflags+=(-fobjc-runtime=gnustep-2.2 -fblocks -DGNUSTEP)
  cflags+=(-isystem "$FOUNDATION/include" -isystem "$FOUNDATION/include/GNUstep")
  libs+=("-Wl,-rpath,$FOUNDATION/lib" "$FOUNDATION/lib/libgnustep-base.so")
fi

named_in_cycles() { grep 'retain cycle:' err | grep -oE '\b(Via|Mimic)\w+' | sort -u; }

cycles() {
  build cycles -g -fobjc-arc -Wno-arc-retain-cycles "$parts/cycles.m"
  run 3 "$objc_run" --leaks --quiet --error-exitcode 3 ./cycles
  sort out >leaked
  lacks leaked Mimic
  (($(wc -l <leaked) >= 18)) || fail 'a cycle was freed'
  diff leaked <(named_in_cycles)
  has err 'ViaTimerTarget.held -> NSTimer._target (inferred) -> ViaTimerTarget'
  for keeper in variables array; do
    run 0 "$objc_run" --leaks --quiet ./cycles "$keeper"
    diff leaked <(named_in_cycles)
  done
}

lost() {
  build server -g "$parts/server.m"
  local strict=("$objc_run" --fail-on-leaks --error-exitcode 3)
  run 0 "${strict[@]}" ./server <<<'log open'
  (($(grep -c '^objc' err) == 2 && $(wc -l <err) == 3)) || fail 'a clean program has a long report'
  # A pointer back to a session is no cycle, whether the session is kept or lost.
  run 0 "$objc_run" --leaks --error-exitcode 3 ./server <<<'open lose'
  run 3 "${strict[@]}" --why Session ./server <<<'open lose'
  has err 'lost: 30 Session ('
  # A word that only looks like a pointer may save one of the 90.
  grep -qE 'keeping alive (89|90) more' err || fail 'what the sessions keep is not counted'
  has err 'lose_sessions ('
  grep -qE '; (119|120) lost' err || fail 'the total is wrong'
  has err '7 by the variable sessions (server) -> GSMutableDictionary[] (inferred) -> Session'
  has err '30 lost, with no chain'
  grep suppress: err >known
  run 0 "${strict[@]}" --suppress known ./server <<<lose
  run 3 "${strict[@]}" --suppress known ./server <<<'lose over-retain'
  has err 'lost: 1 Session ('
}

# Leaves in `unpaired` the function behind each change that does not pair off.
list_unpaired() {
  python3 - >unpaired <<'END'
import json
(history,) = [record["history"] for record in map(json.loads, open("report")) if record.get("history")]
own = lambda stack: next(frame["function"] for frame in stack if frame["image"].endswith("server"))
print(*(f'{change["change"]}:{own(change["stack"])}' for change in history if change["pair"] is None))
END
}

history() {
  build server -g "$parts/server.m"
  run 0 "$objc_run" --history Session --json --output report ./server <<<over-retain
  list_unpaired
  diff <(echo retained:forget_to_release) unpaired
  run 134 "$objc_run" --zombies --history 'Sess*' --json --output report ./server <<<over-release
  list_unpaired
  diff <(echo released:release_unowned) unpaired
  run 134 "$objc_run" --zombies --history Session ./server <<<over-release
  has err '+1 retained by borrow ('
}

running() {
  build server -g "$parts/server.m"
  serve "$objc_run" --leaks ./server
  request open
  run 0 "$objc_run" --report "$server" --fail-on-leaks --error-exitcode 3 && has out 'ask again'
  request open
  request lose
  run 3 "$objc_run" --report "$server" --fail-on-leaks --error-exitcode 3
  has out '+37 Session (now 44)'
  has out '+7 allocated at:'
  has out 'open_sessions ('
  has out 'lost: 30 Session ('
  run 0 "$objc_run" --report "$server" && has out 'no class has grown'
  stop TERM 143
  has served 'lost: 30 Session ('
}

example() {
  build server -g "$ROOT/examples/server.m"
  run 0 "$objc_run" --why Session ./server <<<'search search login login'
  has err 'suppress: lost class:GSMutableArray frame:search'
  has err '2 by the variable sessions (server) -> GSMutableArray[] (inferred) -> Session'
  run 134 "$objc_run" --zombies --history Session ./server <<<visit
  grep -A 2 'do not pair off' err >unpaired && has unpaired 'audit ('
}

"${1#*-}"
