#!/usr/bin/env bash
set -euo pipefail
[ -d source ] || cd "$(dirname "$0")"
[ -d source ] || cd ..
mkdir -p results
chmod +x source/arbitro
# The container holds one submission, so a game is graded even where it cannot be isolated further.
source/arbitro grade source/tarea.yaml submission --single --no-sandbox \
  --lang "$(cat source/lang)" --format gradescope >results/results.json
