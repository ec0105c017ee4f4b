#!/bin/bash
# Removes installed files from a prefix, and the runtime's own folders if that empties them.
# Usage: uninstall.sh DESTINATION FILE ...
set -euo pipefail
destination=$1
shift
removed=0
for file; do
  [[ -e $destination/$file || -L $destination/$file ]] || continue
  rm "$destination/$file"
  removed=$((removed + 1))
  folder=$(dirname "$file")
  while [[ $folder == *objc* ]]; do
    rmdir --ignore-fail-on-non-empty "$destination/$folder"
    folder=$(dirname "$folder")
  done
done
echo "Removed $removed files from $destination"
