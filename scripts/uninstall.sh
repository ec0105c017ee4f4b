#!/bin/bash
# Removes installed files from a prefix, and the runtime's own folders if that empties them.
# Usage: uninstall.sh DESTINATION FILE ...
set -euo pipefail
destination=$1
shift
removed=0
files=("$@")
for file; do
  [[ $file != *.so.* ]] || mapfile -t -O "${#files[@]}" files < <("$(dirname "$0")/debug-file.sh" "$destination/$file")
done
for file in "${files[@]}"; do
  [[ -e $destination/$file || -L $destination/$file ]] || continue
  rm "$destination/$file"
  removed=$((removed + 1))
  folder=$(dirname "$file")
  while [[ $folder == *objc* || $folder == *.build-id* ]]; do
    rmdir --ignore-fail-on-non-empty "$destination/$folder"
    folder=$(dirname "$folder")
  done
done
echo "Removed $removed files from $destination"
