#!/usr/bin/env bash
# Puts pgbouncer at TARGET: the one on PATH, or Debian's. conda-forge has none.
set -euo pipefail
target="${1:?Usage: fetch-pgbouncer.sh TARGET}"
folder=$(dirname "$target")
program=pgbouncer
source "$(dirname "$0")/prepare-apt.sh"

# The two libraries that a base system lacks. Their packages' names differ between releases.
mapfile -t libraries < <(apt-cache "${apt[@]:1}" depends pgbouncer | grep -oE 'lib(event|c-?ares)[^ >]*')
(cd "$scratch" && apt-get "${apt[@]}" download pgbouncer "${libraries[@]}")
for package in "$scratch"/*.deb; do
  dpkg-deb --extract "$package" "$scratch/unpacked"
done
find "$scratch/unpacked" -name '*.so.*' -exec cp {} "$folder" \;
install "$scratch/unpacked/usr/sbin/pgbouncer" "$target"
