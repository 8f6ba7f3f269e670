#!/usr/bin/env bash
# Installs the toolchains for the languages that students may use. Trim the lists to build faster.
set -euo pipefail
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
  ca-certificates curl libarchive-tools gcc g++ libc6-dev ruby rustc php-cli php-mbstring fp-compiler

# The image's own Python, Node and Java are years older than the students', so these come from conda-forge.
if ! command -v micromamba >/dev/null; then
  curl -fsSL -o /usr/local/bin/micromamba \
    https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
  chmod +x /usr/local/bin/micromamba
fi
micromamba create -y -q -p /opt/toolchains -c conda-forge \
  'python>=3.14' 'nodejs>=24' 'openjdk>=25' kotlin go-nocgo dotnet-sdk
chmod -R a+rX /opt/toolchains

chmod +x /autograder/source/arbitro
# Fails here, and not at the first submission, if the binary or a toolchain does not work on this image.
PATH=/opt/toolchains/bin:/opt/toolchains/lib/dotnet:$PATH /autograder/source/arbitro doctor
