#!/usr/bin/env bash
# Install the programs and headers that the tests need, where they are missing.
set -euo pipefail
packages=(aspell aspell-en libaspell-dev g++ cmake chromium parallel sctk)

if ! command -v apt-get > /dev/null; then
  echo "No apt here. The tests need your system's versions of: ${packages[*]}" >&2
  exit 0
fi
missing=()
for package in "${packages[@]}"; do
  dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
