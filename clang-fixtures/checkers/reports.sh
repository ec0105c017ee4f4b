#!/bin/bash
# Each checker reports a program's own mistakes with objects, and nothing else.
# test-skip(emulated): the checkers do not run under qemu
# test-skip(diagnosed): the diagnostics report its planted bugs first
# test-case: address
# test-case: thread
# test-case: valgrind
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra flags < <(pkg-config --cflags --libs libobjc)

build() {
  "${clang[@]}" -g -fobjc-runtime=gnustep-2.0 -fblocks -Wall -Wextra -Werror "-I$ROOT/clang-fixtures/support" \
    "$(dirname "$0")/parts/bugs.m" "${flags[@]}" "$@" -o bugs
}

lacks() { echo "$1 is not installed"; exit 77; }

# Usage: reports MISTAKE PATTERN
reports() {
  if "${run[@]}" "$1" 2>report || ! grep -Eq "$2" report; then
    echo "$1 was not reported as: $2" | cat - report >&2
    exit 1
  fi
}

is_installed() {
  case $1 in
    valgrind) command -v valgrind ;;
    *) "${clang[@]}" "-fsanitize=$1" -x c - <<<'int main(void) {}' ;;
  esac &>/dev/null
}
is_installed "$1" || { echo "the $1 checker is not installed"; exit 77; }

# Some sanitizers cannot cope with every layout that the kernel may choose.
run=(setarch --addr-no-randomize ./bugs)
if [[ $1 == valgrind ]]; then
  command -v valgrind >/dev/null || lacks valgrind
else
  echo 'int main;' | "${clang[@]}" -w "-fsanitize=$1" -x c - -o probe 2>/dev/null || lacks "clang's sanitizer library"
fi
case $1 in
  address)
    build -fsanitize=address
    reports use-after-free heap-use-after-free
    reports overflow heap-buffer-overflow
    reports leak 'leaked in 1 allocation'
    ;;
  thread)
    build -fsanitize=thread
    reports race 'ThreadSanitizer: data race'
    ;;
  valgrind)
    build -gdwarf-4
    run=(valgrind --quiet --leak-check=full --error-exitcode=1 ./bugs)
    reports use-after-free 'Invalid write of size 8'
    reports overflow '0 bytes after a block'
    reports leak ' 40 bytes in 1 blocks are definitely lost'
    ;;
esac
"${run[@]}" none
