#!/usr/bin/env bash
# Puts pgbouncer at TARGET: the one on PATH, or Debian's. conda-forge has none.
set -euo pipefail
target="${1:?Usage: fetch-pgbouncer.sh TARGET}"
folder=$(dirname "$target")
mkdir -p "$folder"

if found=$(command -v pgbouncer); then
  ln -sf "$found" "$target"
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "Put pgbouncer on PATH, and run make again." >&2
  exit 1
fi

echo "==> Fetching pgbouncer"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial"
# With package lists of its own, apt needs no root and changes nothing on the system.
apt=(-qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
apt-get "${apt[@]}" update
# The two libraries that a base system lacks. Their packages' names differ between releases.
mapfile -t libraries < <(apt-cache "${apt[@]:1}" depends pgbouncer | grep -oE 'lib(event|c-?ares)[^ >]*')
(cd "$scratch" && apt-get "${apt[@]}" download pgbouncer "${libraries[@]}")
for package in "$scratch"/*.deb; do
  dpkg-deb --extract "$package" "$scratch/unpacked"
done
find "$scratch/unpacked" -name '*.so.*' -exec cp {} "$folder" \;
install "$scratch/unpacked/usr/sbin/pgbouncer" "$target"
