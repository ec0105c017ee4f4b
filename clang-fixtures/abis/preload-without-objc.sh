#!/bin/bash
# Preloading the runtime changes nothing for a program with no Objective-C in it.
set -euo pipefail
source=$(dirname "$0")/parts/bystander.cc
read -ra emulator <<<"$EMULATOR"
preload=LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6

"${CROSS}g++" -Wall -Wextra -Werror -pthread "$source" -o bystander
"${emulator[@]}" ./bystander >alone.txt
if [[ $EMULATOR ]]; then
  "${emulator[@]}" -E "$preload" ./bystander >preloaded.txt
else
  env "$preload" ./bystander >preloaded.txt
fi
grep -q 'runtime: absent' alone.txt
sed 's/runtime: absent/runtime: present/' alone.txt | diff - preloaded.txt
