#!/usr/bin/env bash
# Installs the toolchains for the languages that students may use. Trim the list to build faster.
set -euo pipefail
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
  python3 gcc g++ libc6-dev default-jdk-headless nodejs ruby rustc
chmod +x /autograder/source/arbitro
# Fails here, and not at the first submission, if the binary does not run on this image.
/autograder/source/arbitro doctor
