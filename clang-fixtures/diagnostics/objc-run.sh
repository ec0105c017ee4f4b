#!/bin/bash
# objc-run, as a user meets it. Under an emulator it cannot start a second program.
# test-case: mistakes
# test-case: walkthrough
# test-needs: native
# test-case: passes-through
# test-needs: native
# test-case: formats
# test-needs: native
# test-case: privileges
# test-needs: native
# test-case: debian
# test-needs: native
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR?}"
read -ra link < <(pkg-config --cflags --libs libobjc-nsobject)
# shellcheck source=clang-fixtures/diagnostics/support/objc-run.sh
source "$ROOT/clang-fixtures/diagnostics/support/objc-run.sh"

build_example() {
  "${clang[@]}" -g -fobjc-runtime=gnustep-2.2 -fobjc-arc -fblocks -Wall -Wextra -Werror "$@" \
    "$ROOT/examples/cycle.m" "${link[@]}"
}

build_odd_names() { "${clang[@]}" "$(dirname "$0")/parts/odd-names.c" "${link[@]}" -o odd; }

mistakes() {
  local tool=("${emulator[@]}" "$objc_run")
  run 0 "${tool[@]}" --help && has out 'objc-run --leaks --graph'
  run 2 "${tool[@]}" --leak true && has err "a similar argument exists: '--leaks'"
  run 2 "${tool[@]}" --leaks && has err '<PROGRAM>'
  run 2 "${tool[@]}" --error-exitcode 256 true && has err '256 is not in 1..=255'
  run 127 "${tool[@]}" ./absent && has err 'objc-run: cannot run ./absent: No such file'
  run 126 "${tool[@]}" ./out && has err 'objc-run: cannot run ./out: Permission denied'
  run 125 "${tool[@]}" --output absent/report true && has err 'objc-run: cannot write to absent/report'
  mkdir bin && cp "$objc_run" bin
  run 125 "${emulator[@]}" bin/objc-run true && has err 'the runtime is missing'
}

walkthrough() {
  build_example -o cycle
  run 0 "$objc_run" --leaks --graph cycle.dot ./cycle
  has out 'the child called'
  has err 'retain cycle: Parent._child -> Child._callback -> block -> Parent'
  has err "-[Parent adoptChild] ($ROOT/examples/cycle.m:19)"
  has err 'from cycle.m:24'
  diff "$ROOT/docs/cycle.dot" cycle.dot
  run 1 "$objc_run" --leaks --error-exitcode 1 ./cycle && has out 'the child called'
  run 134 env OBJC_DIAGNOSTICS=leak ./cycle && has err "OBJC_DIAGNOSTICS: 'leak' is not a switch"

  build_example -o mended -DMENDED
  run 0 "$objc_run" --leaks --zombies --check --error-exitcode 1 ./mended
  has out 'the parent is freed'
  has err '0 retain cycles among 0 live objects'
  run 0 "$objc_run" --trace '-[Parent child*]' ./mended
  diff <(printf '%s\n' child childDidCall) <(sed -E 's/.*: thread [0-9]+: -\[Parent (.*)\] to 0x.*/\1/' err)

  # A moved prefix outranks the program's own search path, and serves a child of the shell.
  mkdir 'a b' && cp -a "$PREFIX/bin" "$PREFIX/lib" 'a b'
  run 0 'a b/bin/objc-run' --leaks --output 'x,y' sh -c "cd / && ${PWD@Q}/cycle; cat /proc/self/maps"
  is_empty err
  has out '/a b/lib/libobjc.so.4.6'
  has x,y 'cycle.m:19'
  (($(grep -c 'retain cycle among' x,y) == 1))
}

passes-through() {
  # shellcheck disable=SC2016
  run 42 "$objc_run" --leaks --stats --error-exitcode 1 sh -c 'cat; echo "$1" >&2; exit 42' sh --json <<<given
  [[ $(<out) == given && $(<err) == --json ]] || fail 'the streams differ'
  run 143 "$objc_run" --check -- sh -c 'kill -TERM $$'
  for disposition in - ''; do
    # shellcheck disable=SC2064
    trap "$disposition" PIPE
    diff <(grep '^Sig[BI]' /proc/self/status) <("$objc_run" grep '^Sig[BI]' /proc/self/status)
  done
}

formats() {
  build_odd_names
  echo stale >report
  run 0 "$objc_run" --graph odd.dot --stats --json --output report ./odd && is_empty err
  has odd.dot 'label="Odd \"name\"\\N\n&amp;lt;"'
  python3 - <<'END'
import json
records = {record["kind"]: record for record in map(json.loads, open("report"))}
name = 'Odd "name"\\N\n&lt;'
assert list(records) == ["statistics", "lost", "live-objects", "retain-cycle", "leak-summary"], records
assert records["statistics"]["most_allocated"] == [{"class": name, "count": 1, "bytes": 8}]
assert records["live-objects"]["classes"][0]["class"] == records["lost"]["class"] == name
(step,) = records["retain-cycle"]["steps"]
assert (step["class"], step["via"], step["inferred"]) == (name, "association", False)
assert [frame["function"] for frame in step["allocated"]][-1] == "main"
assert records["leak-summary"]["cycles"] == 1
END
}

privileges() {
  build_odd_names
  run 0 env OBJC_DIAGNOSTICS=leaks ./odd && has err 'retain cycle'
  cp "$(command -v id)" id
  if ! { chgrp 65534 odd id && chmod g+s odd id; } 2>/dev/null || [[ $(./id -g) == "$(id -g)" ]]; then
    echo 'cannot make a set-group-ID program here'
    exit 77
  fi
  run 0 env OBJC_DIAGNOSTICS=leaks,output=report ./odd && is_empty err
  [[ ! -e report ]]
}

debian() {
  command -v lsar >/dev/null || { echo 'lsar is not installed'; exit 77; }
  echo text >member.txt
  python3 -m zipfile -c x.zip member.txt
  run 0 "$objc_run" --stats --leaks lsar x.zip
  diff <(lsar x.zip) out
  has err 'sends; the most sent:'
  has err 'allocations; the most allocated:'
  has err 'live objects by class:'
  run 0 "$objc_run" --trace '[XADZipParser parse]' lsar x.zip && has err '-[XADZipParser parse] to 0x'
}

"$1"
