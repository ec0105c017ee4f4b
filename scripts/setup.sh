#!/bin/bash
# Installs what is missing on Debian and Ubuntu, saying what. Elsewhere it lists the packages.
# Usage: setup.sh NEED ...
# A NEED is one of the groups at the end of this file, or THING=PACKAGE, where THING is a command
# or an absolute path (which may hold wildcards) that the Debian package provides.
set -euo pipefail
scripts=$(dirname "$0")
readonly OLD_CLANG=14 NEW_CLANG=19
required=() optional=() wants_clang=false wants_new_clang=false wants_python_tools=false libcxx_arch=

present() { if [[ $1 == /* ]]; then compgen -G "$1"; else command -v "$1"; fi >/dev/null; }
need() { present "$1" || required+=("$2"); }
# The tests that need one of these are skipped where the distribution lacks it.
want() { present "$1" || optional+=("$2"); }
has_apt() { present apt-get; }

clang_version() {
  local clang
  clang=$("$scripts/newest-clang.sh") || { echo 0; return; }
  "$clang" -dumpversion | cut -d . -f 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif present sudo; then
    sudo "$@"
  else
    echo "Run this as root, then try again: $*" >&2
    exit 1
  fi
}

apt_lists_fresh=false
refresh_apt_lists() {
  $apt_lists_fresh || as_root apt-get -qq update
  apt_lists_fresh=true
}

offered() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }
# Container images come without the lists, and would seem to offer nothing.
ensure_apt_lists() { present '/var/lib/apt/lists/*_Packages*' || refresh_apt_lists; }

# Prints the first clang from NEW_CLANG on that the distribution has, or else its newest.
best_offered_clang() {
  local version
  for version in $(seq "$NEW_CLANG" 30) $(seq $((NEW_CLANG - 1)) -1 "$OLD_CLANG"); do
    if offered "clang-$version"; then echo "$version"; return; fi
  done
  echo 0
}

# Adds a clang if there is none, or if the tests want a newer one and the distribution has it.
choose_clang() {
  local version best
  version=$(clang_version)
  if ((version == 0)) || { $wants_new_clang && ((version < NEW_CLANG)); }; then
    if has_apt; then
      ensure_apt_lists
      best=$(best_offered_clang)
      if ((best > version)); then required+=("clang-$best"); version=$best; fi
    fi
    ((version > 0)) || required+=(clang)
  fi
  $wants_new_clang || return 0
  # An older lld cannot read this clang's bitcode.
  want "ld.lld-$version" "lld-$version"
  want "clang-query-$version" "clang-tools-$version"
  want "/usr/lib/llvm-$version/lib/libc++.so" "libc++-$version-dev"
  want "/usr/lib/llvm-$version/lib/libc++abi.so" "libc++abi-$version-dev"
  want "/usr/lib/llvm-$version/lib/clang/*/lib/*/libclang_rt.asan*" "libclang-rt-$version-dev"
}

install_packages() {
  if ! has_apt; then
    ((${#optional[@]} == 0)) || echo "Some tests are skipped without: ${optional[*]}"
    ((${#required[@]} > 0)) || return 0
    echo "Install your system's equivalents of these Debian packages: ${required[*]}" >&2
    exit 1
  fi
  ((${#optional[@]} == 0)) || ensure_apt_lists
  local package
  for package in "${optional[@]}"; do
    if offered "$package"; then required+=("$package"); fi
  done
  ((${#required[@]} > 0)) || return 0
  refresh_apt_lists
  echo "Installing: ${required[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=600 \
    --no-install-recommends install "${required[@]}" >/dev/null
}

install_python_tools() {
  local tools pins=$scripts/python-tools.txt
  tools=$("$scripts/cache-dir.sh")/python-tools
  ! cmp -s "$pins" "$tools/installed.txt" || return 0
  echo "Installing into $tools: $(xargs <"$pins")"
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check --requirement "$pins"
  cp "$pins" "$tools/installed.txt"
}

fetch_cross_libcxx() {
  local folder
  folder=$("$scripts/cache-dir.sh")/libcxx-$1
  if ! has_apt || [[ -e $folder/libc++.so ]]; then return; fi
  echo "Unpacking libc++ for $1 into $folder"
  "$scripts/fetch-cross-libcxx.sh" "$(debian_arch "$1")" "$(clang_version)" "$folder" ||
    echo "The tests with libc++ are skipped on $1."
}

debian_arch() { if [[ $1 == aarch64 ]]; then echo arm64; else echo amd64; fi; }

# Succeeds if the gcc named has the given compiler proper, such as cc1obj.
gcc_has() { present "$1" && [[ $("$1" "-print-prog-name=$2") == /* ]]; }

for group; do
  arch=${group#*:}
  triple=$arch-linux-gnu
  case $group in
    *=*) need "${group%%=*}" "${group#*=}" ;;
    build)
      present cargo || { echo "Install Rust first: cargo is not on PATH." >&2; exit 1; }
      need cc gcc
      need /usr/include/stdio.h libc6-dev
      ;;
    examples)
      wants_clang=true
      need pkg-config pkg-config
      ;;
    tests)
      wants_clang=true wants_new_clang=true
      need pkg-config pkg-config
      need python3 python3
      need g++ g++
      want "clang-$OLD_CLANG" "clang-$OLD_CLANG"
      present ld.lld || want "ld.lld-$OLD_CLANG" "lld-$OLD_CLANG"
      want ld.gold binutils-gold
      want valgrind valgrind
      gcc_has gcc cc1obj || optional+=(gobjc)
      gcc_has gcc cc1objplus || optional+=(gobjc++)
      ;;
    cross:*)
      need "$triple-gcc" "gcc-${triple//_/-}"
      present '/usr/lib/llvm-*/bin/ld.lld' || need ld.lld lld
      need "/usr/$triple/include/stdio.h" "libc6-dev-$(debian_arch "$arch")-cross"
      ;;
    cross-tests:*)
      libcxx_arch=$arch
      need "$triple-g++" "g++-${triple//_/-}"
      need "qemu-$arch" qemu-user
      gcc_has "$triple-gcc" cc1obj || optional+=("gobjc-${triple//_/-}")
      gcc_has "$triple-gcc" cc1objplus || optional+=("gobjc++-${triple//_/-}")
      ;;
    lldb)
      if has_apt; then
        ensure_apt_lists
        version=$(best_offered_clang)
        if ((version >= NEW_CLANG)); then
          need "lldb-$version" "lldb-$version"
          need "/usr/lib/llvm-$version/lib/python3*/*-packages/lldb/__init__.py" "python3-lldb-$version"
        fi
      fi
      ;;
    linters)
      # The header check reads the headers with libclang.
      wants_python_tools=true wants_clang=true
      need shellcheck shellcheck
      python3 -c 'import ensurepip' 2>/dev/null || required+=(python3-venv)
      cargo fmt --version &>/dev/null || rustup component add rustfmt
      cargo clippy --version &>/dev/null || rustup component add clippy
      ;;
    *) echo "setup.sh: unknown need '$group'" >&2; exit 2 ;;
  esac
done

if $wants_clang; then choose_clang; fi
install_packages
if [[ $libcxx_arch ]]; then fetch_cross_libcxx "$libcxx_arch"; fi
if $wants_python_tools; then install_python_tools; fi
