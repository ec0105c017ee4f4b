#!/bin/bash
# Copies staged files to a prefix.
# Usage: install.sh STAGE DESTINATION FILE ...
set -euo pipefail
stage=$1 destination=$2
shift 2
umask 022
for file; do
  mkdir -p "$destination/$(dirname "$file")"
  # Writing over a library in place would crash the programs that have it mapped.
  cp --no-dereference --remove-destination "$stage/$file" "$destination/$file"
  [[ -L $stage/$file ]] || chmod u=rwX,go=rX "$destination/$file"
done
echo "Installed $# files under $destination"
