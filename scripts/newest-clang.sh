#!/bin/bash
# Prints the name of the newest clang on PATH, or fails if there is none.
set -uo pipefail
compgen -c clang | grep -Ex 'clang(-[0-9]+)?' | sort -u | while read -r name; do
  echo "$("$name" -dumpversion) $name"
done | sort -V | tail -n 1 | cut -d ' ' -f 2
