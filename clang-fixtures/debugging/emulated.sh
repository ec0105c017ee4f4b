#!/bin/bash
# Values, messages and steps on the other CPU, with gdb attached to qemu.
# test-needs: emulated
# test-case: gnustep-2.2
# test-case: gcc
set -euo pipefail
debugger=gdb
# shellcheck source=clang-fixtures/debugging/support/kennel.sh
source "$ROOT/clang-fixtures/debugging/support/kennel.sh"
read -ra emulator <<<"$EMULATOR"
flags=(-fuse-ld=lld)
[[ $1 == gcc ]] || flags+=(-fobjc-arc)
build "$1" libobjc-nsobject "${flags[@]}"

"${emulator[@]}" -g socket ./program &>>log &
until [[ -S socket ]]; do
  kill -0 $!
  sleep 0.05
done
ask "set solib-search-path $PREFIX/lib:/usr/$ARCH-linux-gnu/lib"
ask 'target remote socket'
break_at ready
ask continue "$(stop_at ready)"
ask_of_memory
ask_of_messages
ask_of_steps step
ask continue 'exited normally'
converse_directly -iex 'set sysroot /nowhere' -iex "add-auto-load-safe-path $PREFIX" ./program
