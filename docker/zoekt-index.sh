#!/bin/sh
# zoekt-index.sh REPOSITORIES INDEX [SECONDS]
# Indexes HEAD of each Git repository under a folder, bare or not. With SECONDS it does so again and again.
set -eu

while :; do
  # One that has not changed is passed over, and one that fails does not stop the others.
  find "$1" -type d -name '*.git' -prune -print0 |
    xargs -0 --no-run-if-empty -n 1 zoekt-git-index -index "$2" -disable_ctags -submodules=false ||
    echo 'Some repositories were not indexed.' >&2
  [ -n "${3:-}" ] || exit 0
  sleep "$3"
done
