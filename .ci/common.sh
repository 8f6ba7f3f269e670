# shellcheck shell=bash
# Sourced by every script here. Moves to the checkout, and makes a $scratch that is removed on exit.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# What `tools` installs outside the system, kept between runs.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/arbitro-ci
PATH=$tools/bin:$PATH

# What an account with no access to anyone's home folder can run.
system_path=/usr/sbin:/usr/bin:/sbin:/bin

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

fail() {
  echo "error: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install() {
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

# Words to put before a command that root starts, to run it as nobody in a clean environment.
# shellcheck disable=SC2034 # Used by the scripts that source this.
as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups env -i "PATH=$system_path" LANG=C.UTF-8)

# Prints a line for each submission of a results.json: its id, then the given keys, tab-separated.
submissions() {
  python3 -c '
import json, sys
for submission in json.load(sys.stdin)["submissions"]:
    print(*(submission[key] for key in ["id", *sys.argv[1:]]), sep="\t")
' "$@"
}
