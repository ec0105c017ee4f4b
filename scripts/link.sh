#!/bin/bash
# Links a shared library or a static one from a crate's archive, exporting only the listed names.
# Usage: link.sh OUTPUT ARCHIVE EXPORTS [FLAG ...]
# CC is the target's compiler and CROSS the prefix of its binutils.
set -euo pipefail
output=$1 archive=$2 exports=$3
shift 3
read -ra cc <<<"${CC:-cc}"
cross=${CROSS:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$(dirname "$output")"

sed 's/^/--require-defined=/' "$exports" >"$work/roots"

# Binds one of the Rust library's handlers to the crate's own; src/sys/report.rs says why.
readelf --wide --syms "$archive" | awk '$5 == "GLOBAL" && $7 != "UND" { print $NF }' >"$work/defined"
replace_handler() {
  grep -qx "$2" "$work/defined" || return 0
  sed -n "s/^_R.*rustc[0-9_]*$1\$/--defsym=&=$2/p" "$work/defined" >>"$work/roots"
}
replace_handler rust_begin_unwind rust_objc_panicked
replace_handler rust_alloc_error_handler rust_objc_ran_out_of_memory

link_shared() {
  { echo '{'; sed -e '1i global:' -e 's/.*/  "&";/' "$exports"; echo 'local: *; };'; } >"$work/versions"
  # No -Bsymbolic: a non-PIE program copies exported variables, and must share them with us.
  # nodelete: threads run our destructors, and classes point into the library, after any dlclose.
  "${cc[@]}" -shared -o "$output" "-Wl,@$work/roots" "$archive" "$@" \
    "-Wl,-soname,$(basename "$output")" "-Wl,--version-script=$work/versions" \
    -Wl,--gc-sections,--strip-debug,-O1,-z,defs,-z,nodelete,-z,relro,-z,now,-z,noexecstack \
    -Wl,--as-needed -lpthread -ldl -lm
}

# One object with Rust's own symbols made local, so that it links beside other Rust libraries.
link_static() {
  local object
  object=$work/$(basename "$output" .a).o
  "${cross}ld" -r --gc-sections --force-group-allocation --strip-debug -z noexecstack \
    "@$work/roots" "$archive" -o "$object"
  # Imports of the code that was dropped would draw glibc's warnings in a static link.
  readelf --wide --syms "$object" | awk '$7 == "UND" && $8 { print $8 }' >"$work/imports"
  sed 's/^/--keep-global-symbol=/' "$exports" >"$work/globals"
  "${cross}objcopy" "@$work/globals" "--strip-unneeded-symbols=$work/imports" \
    -R .llvmbc -R .llvmcmd "$object"
  rm -f "$output"
  "${cross}ar" rcsD "$output" "$object"
}

if [[ $output == *.a ]]; then link_static; else link_shared "$@"; fi
