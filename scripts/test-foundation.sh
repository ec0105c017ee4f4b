#!/bin/bash
# Builds Debian's gnustep-base source package with clang against an installed runtime, then runs
# the test directories that lean hardest on the runtime. They run without a network.
#
# Usage: test-foundation.sh [--build-only] RUNTIME_PREFIX WORK_DIRECTORY
#
# Foundation is left installed in WORK_DIRECTORY/prefix.
set -euo pipefail

test_directories=(
  Functions KVC NSArray NSAutoreleasePool NSBlock NSBundle NSDictionary NSException NSHashTable
  NSInvocation NSMapTable NSNumber NSObject NSOperation NSPointerArray NSProxy NSString NSThread
  coding
)

fail() {
  echo "test-foundation: $*" >&2
  exit 1
}

# Runs a step in a subshell with its output in a log, whose end is shown if the step fails.
step() {
  local log=$work/$1.log status
  echo "test-foundation: $1 ($log)"
  set +e
  (set -e && "$1") >"$log" 2>&1
  status=$?
  set -e
  if ((status != 0)); then
    tail -n 30 "$log" >&2
    fail "$1 failed"
  fi
}

# Private package lists, because most systems have no deb-src line and adding one needs root.
download() {
  local binary_url release
  binary_url=$(apt-get download --print-uris gnustep-make | cut -d"'" -f2)
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p "$work/apt/lists/partial"
  cd "$work/apt"
  echo "deb-src ${binary_url%/pool/*} $release main" >sources.list
  local apt=(apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
  "${apt[@]}" update
  "${apt[@]}" source --download-only gnustep-base
}

unpack() {
  rm -rf "$source" "$prefix"
  dpkg-source --extract "$work"/apt/gnustep-base_*.dsc "$source"
}

# Debian's gnustep-make is set up for GCC and /usr. A copy, with every directory moved under
# $prefix, keeps the system's Foundation out of the build and the build out of the system.
copy_makefiles() {
  mkdir -p "$prefix/share/GNUstep" "$prefix/bin"
  cp -RL /usr/share/GNUstep/Makefiles "$GNUSTEP_MAKEFILES"
  rm -rf "$GNUSTEP_MAKEFILES/Additional"
  sed -E "s#=/usr(/local)?/#=$prefix/#" /etc/GNUstep/GNUstep.conf >"$GNUSTEP_CONFIG_FILE"
  cat >>"$GNUSTEP_MAKEFILES/config.make" <<EOF
CLANG_CC = yes
CPP = $CC -E
CPPFLAGS = $CPPFLAGS
LDFLAGS = $LDFLAGS
OBJCFLAGS = $lenient
GCC_WITH_PRECOMPILED_HEADERS = no
EOF
}

configure() {
  cd "$source"
  CFLAGS="-O2 $lenient" ./configure --with-default-config="$GNUSTEP_CONFIG_FILE" \
    --disable-tls --disable-xslt --disable-zeroconf --disable-libdispatch --disable-nsurlsession
}

build() {
  make -C "$source" -j"$(nproc)"
  # With no DESTDIR, installing as root would add to /etc/services.
  make -C "$source" install DESTDIR=/
  ldd "$prefix/lib/libgnustep-base.so" | grep -F "$runtime/lib/libobjc.so.4.6"
}

run_tests() {
  cd "$source/Tests/base"
  unshare --map-root-user --net gnustep-tests "${test_directories[@]}"
}

build_only=false
if [[ ${1:-} == --build-only ]]; then build_only=true; shift; fi
(($# == 2)) || fail "usage: test-foundation.sh [--build-only] RUNTIME_PREFIX WORK_DIRECTORY"
[[ -e $1/lib/libobjc.so.4.6 ]] || fail "no lib/libobjc.so.4.6 under $1"
CC=${CLANG:-$("$(dirname "$0")/newest-clang.sh")} || fail "clang is not installed"
export CC
for tool in dpkg-source gnustep-tests unshare; do
  command -v "$tool" >/dev/null || fail "$tool is not installed"
done

mkdir -p "$2"
runtime=$(realpath "$1")
work=$(realpath "$2")
source=$work/gnustep-base
prefix=$work/prefix
# This Foundation is older than the clang releases that made these warnings errors.
lenient="-Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion"
lenient+=" -Wno-incompatible-function-pointer-types"

unset MAKEFLAGS MAKELEVEL
export CPPFLAGS="-I$runtime/include" LDFLAGS="-fuse-ld=lld -L$runtime/lib"
export PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=$prefix/lib:$runtime/lib
export GNUSTEP_MAKEFILES=$prefix/share/GNUstep/Makefiles GNUSTEP_CONFIG_FILE=$prefix/GNUstep.conf
export LIBRARY_COMBO=ng-gnu-gnu RUNTIME_VERSION=gnustep-2.0

compgen -G "$work/apt/gnustep-base_*.dsc" >/dev/null || step download
step unpack
step copy_makefiles
step configure
step build
if $build_only; then exit; fi
step run_tests
grep -E '^ *[0-9]+ (Passed|Failed|Dashed|Skipped)' "$work/run_tests.log"
