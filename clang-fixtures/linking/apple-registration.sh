#!/bin/bash
# Every kind of Apple-ABI image registers itself, by the header alone or the start-up object alone,
# under each linker and with --gc-sections.
# test-case: bfd
# test-case: gold
# test-case: lld
# test-case: lto
set -euo pipefail
linker=${1/lto/lld}
parts=$ROOT/clang-fixtures/linking/parts
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR?}"
read -ra package < <(pkg-config --libs libobjc)
bare=("-L$PREFIX/lib" "-Wl,-rpath,$PREFIX/lib" -lobjc)
link=("${clang[@]}" "-fuse-ld=$linker" "-Wl,--gc-sections,--fatal-warnings")

echo 'int main(void) { return 0; }' >empty.c
"${link[@]}" empty.c -o empty 2>/dev/null || { echo "$linker is not installed"; exit 77; }

routes=(start-object header both)
if [[ $1 == lto ]]; then
  routes=(lto)
  "${link[@]}" -flto empty.c -o empty 2>/dev/null || { echo "this lld cannot read this clang's bitcode"; exit 77; }
fi

compile() {
  local output=$1
  shift
  "${clang[@]}" -O1 -fPIC -fobjc-runtime=macosx-10.15 -Wall -Wextra -Werror "-I$PREFIX/include" \
    "-I$ROOT/clang-fixtures/support" "$@" -c "$parts/apple-image.m" -o "$output"
}

expect() {
  local wanted=$1 got
  shift
  got=$("${emulator[@]}" "$@" | sort | xargs)
  [[ $got == "$wanted" ]] || { echo "$route: $* registered '$got', not '$wanted'" >&2; exit 1; }
}

# The header is forced in front of a source that declares what it needs by itself.
for route in "${routes[@]}"; do
  flags=(-include objc/objc-types.h) libraries=("${bare[@]}")
  case $route in
    start-object) flags=() libraries=("${package[@]}") ;;
    # Build systems often repeat a package's flags.
    both) libraries=("${package[@]}" "${package[@]}") ;;
    lto) flags+=(-flto) ;;
  esac
  compile program.o -DIMAGE=Program -DMAIN "${flags[@]}"
  compile static.o -DIMAGE=Program -DMAIN -DSTATIC "${flags[@]}"
  compile library.o -DIMAGE=Library "${flags[@]}"
  compile plugin.o -DIMAGE=Plugin "${flags[@]}"

  "${link[@]}" -shared library.o "${libraries[@]}" -o library.so
  "${link[@]}" -shared plugin.o "${libraries[@]}" -o plugin.so
  "${link[@]}" program.o -Wl,--no-as-needed "$PWD/library.so" "${libraries[@]}" -ldl -o program
  expect "Library Plugin Program" ./program ./plugin.so

  "${link[@]}" -no-pie -s program.o library.o "${libraries[@]}" -ldl -o two-files
  expect "Library Program" ./two-files

  # glibc warns of the dynamic loader's functions in a static program.
  "${link[@]}" -Wl,--no-fatal-warnings -static static.o library.o "${libraries[@]}" -pthread -ldl -lm \
    -o static 2>static.log || { cat static.log >&2; exit 1; }
  expect "Library Program" ./static
done

# In plain C the start-up object does nothing, and does not even need the runtime.
route=plain-c
"${link[@]}" -Wl,--as-needed empty.c "${package[@]}" -o empty
expect "" ./empty
"${link[@]}" empty.c "-L$PREFIX/lib" "$PREFIX/lib/libobjc-rs/apple-start.o" -o empty
expect "" ./empty

# gnustep-make's configure gives the package's flags to a compiler that it has told the language.
"${link[@]}" -x objective-c empty.c "${package[@]}" -o empty
expect "" ./empty
