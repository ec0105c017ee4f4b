#!/bin/bash
# Unpacks the distribution's libc++ for another CPU, without adding that CPU to the system's dpkg.
# The headers are the host's. Usage: fetch-cross-libcxx.sh DEBIAN_ARCH CLANG_VERSION FOLDER
set -euo pipefail
debian_arch=$1 version=$2 folder=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial

apt=(apt-get -qq -o "APT::Architecture=$debian_arch" -o "APT::Architectures=$debian_arch"
  -o "Dir::State::lists=$work/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$work"
  -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" download {libc++1,libc++abi1,libunwind}-"$version"
for package in *.deb; do dpkg-deb --extract "$package" unpacked; done

mkdir -p "$folder"
cp --dereference unpacked/usr/lib/*-linux-gnu/lib{c++,c++abi,unwind}.so.1 "$folder"
echo 'INPUT(libc++.so.1 libc++abi.so.1 libunwind.so.1)' >"$folder/libc++.so"
