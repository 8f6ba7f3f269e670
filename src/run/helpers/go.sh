#!/usr/bin/env bash
# Usage: go.sh TOOLS OUT PACKAGE=ARCHIVE... -- SOURCE...
set -eu
tools=$1 out=$2
shift 2
while [ "$1" != -- ]; do
  echo "packagefile $1"
  shift
done >"$out/packages"
shift
"$tools/compile" -p main -complete -pack -importcfg "$out/packages" -o "$out/main.a" "$@"
"$tools/link" -s -w -importcfg "$out/packages" -o "$out/program" "$out/main.a"
rm "$out/main.a"
