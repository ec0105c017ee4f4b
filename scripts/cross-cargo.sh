#!/bin/bash
# Runs a cargo command with a Rust that can build for another CPU, fetching one if need be.
# Usage: cross-cargo.sh ARCH cargo ARGUMENT ...
set -euo pipefail
arch=$1
shift
target=$arch-unknown-linux-gnu
conda_version=1.94.0
conda_rust=$("$(dirname "$0")/cache-dir.sh")/rust-$arch

has_target() { command -v "$1" >/dev/null && [[ -d $("$1" --print sysroot)/lib/rustlib/$target/lib ]]; }

add_with_rustup() {
  command -v rustup >/dev/null || return
  echo "Adding Rust's $target target with rustup"
  rustup target add "$target" && has_target rustc
}

add_with_micromamba() {
  command -v micromamba >/dev/null || return
  echo "Installing Rust $conda_version for $target from conda-forge into $conda_rust"
  micromamba create --quiet --yes --prefix "$conda_rust" --channel conda-forge \
    "rust=$conda_version" "rust-std-$target=$conda_version"
}

if has_target rustc; then
  :
elif has_target "$conda_rust/bin/rustc"; then
  PATH=$conda_rust/bin:$PATH
elif add_with_rustup; then
  :
elif add_with_micromamba; then
  PATH=$conda_rust/bin:$PATH
else
  echo "No Rust for $target: run 'rustup target add $target', or install micromamba." >&2
  exit 1
fi

export "CARGO_TARGET_${arch^^}_UNKNOWN_LINUX_GNU_LINKER=$arch-linux-gnu-gcc"
exec "$@"
