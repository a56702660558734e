#!/usr/bin/env bash
# `cmake --build` with these arguments, for a tree that Ninja builds. On a terminal Ninja keeps its
# progress to one line. In a pipe or a log it would print every step, so there only each quarter of
# the way is shown, with all that the compiler says.
set -euo pipefail
if [[ -t 1 && ${TERM:-dumb} != dumb ]]; then
  exec cmake --build "$@"
fi

step='^\[([0-9]+)/([0-9]+)\] '
shown=0
NINJA_STATUS='[%f/%t] ' cmake --build "$@" | while IFS= read -r line; do
  if [[ $line =~ $step ]]; then
    quarters=$((4 * BASH_REMATCH[1] / BASH_REMATCH[2]))
    ((quarters <= shown)) || echo "Compiled $((25 * quarters))%."
    shown=$quarters
  elif [[ $line != "ninja: no work to do." ]]; then
    printf '%s\n' "$line"
  fi
done
