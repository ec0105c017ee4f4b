#!/bin/bash
# Copies staged files to a prefix, with the debug information of the libraries among them.
# Usage: install.sh STAGE DESTINATION FILE ...
set -euo pipefail
stage=$1 destination=$2
shift 2
umask 022
installed=0
debug_file() { [[ $1 != *.so.* ]] || "$(dirname "$0")/debug-file.sh" "$1"; }

copy() {
  mkdir -p "$destination/$(dirname "$1")"
  # Writing over a library in place would crash the programs that have it mapped.
  cp --no-dereference --remove-destination "$stage/$1" "$destination/$1"
  [[ -L $stage/$1 ]] || chmod u=rwX,go=rX "$destination/$1"
  installed=$((installed + 1))
}

for file; do
  earlier=$(debug_file "$destination/$file") debug=$(debug_file "$stage/$file")
  [[ -z $earlier ]] || rm -f "$destination/$earlier"
  copy "$file"
  [[ -z $debug ]] || copy "$debug"
done
echo "Installed $installed files under $destination"
