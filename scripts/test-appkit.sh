#!/bin/bash
# Builds examples/counter with gnustep-make, and clicks its button under Xvfb.
# Usage: test-appkit.sh PREFIX
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

# AppKit starts daemons. In these namespaces they reach no network, and end with the test.
if (($$ != 1)); then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  PKG_CONFIG_PATH=$(realpath "$1")/lib/pkgconfig HOME=$work TMPDIR=$work \
    unshare --map-root-user --net --pid --mount-proc --kill-child "$(realpath "$0")"
  exit
fi

cd "$HOME"
cp "$root"/examples/counter/{GNUmakefile,main.m} .
MAKEFLAGS='' make "CC=$("$root/scripts/newest-clang.sh")" ADDITIONAL_OBJCFLAGS='-Wextra -Werror' >/dev/null

# Usage: await WHAT COMMAND ...
await() {
  for _ in {1..300}; do
    if "${@:2}"; then return; fi
    sleep 0.1
  done
  echo "Gave up waiting for $1" >&2
  cat output errors >&2
  exit 1
}

# Usage: shows COLOUR PIXELS
# The screen is a file: a header whose size is a multiple of four, then four bytes for each pixel.
shows() { (($(od -An -v -tx4 -w4 Xvfb_screen0 | grep -c "$1\$") >= $2)); }

click() { xdotool mousedown 1 sleep 0.3 mouseup 1; }

touch output errors
Xvfb -displayfd 3 -fbdir . -screen 0 640x480x24 -nolisten tcp -nolisten unix 3>display 2>errors &
await 'the display' test -s display
DISPLAY=:$(<display)
export DISPLAY

Counter.app/Counter >output 2>errors &
await 'the empty bar' shows ffffff $((300 * 30))
xdotool mousemove 250 315
for clicks in 1 2; do
  click
  await "click $clicks" grep -q "drawn after $clicks clicks" output
  await 'the bar' shows 0000ff $((clicks * 100 * 30))
done
click
await 'the end' grep -q 'the delegate is nil' output
wait $!
echo "The application drew its window, answered three clicks and ended."
