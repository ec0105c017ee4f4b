#!/bin/bash
# A C program that was linked with GCC's runtime may free the instances of a root class that it makes.
# test-needs: native
set -euo pipefail
gcc -Wall -Wextra -Werror "$(dirname "$0")/parts/frees-instances.c" -lobjc -o program
./program
LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/gcc ./program
LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6 ./program
