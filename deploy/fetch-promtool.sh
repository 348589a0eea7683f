#!/usr/bin/env bash
# Puts promtool at TARGET: the one on PATH, or Debian's. conda-forge's Prometheus comes without it.
set -euo pipefail
target="${1:?Usage: fetch-promtool.sh TARGET}"
mkdir -p "$(dirname "$target")"

if found=$(command -v promtool); then
  ln -sf "$found" "$target"
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "Put promtool, which comes with Prometheus, on PATH, and run make again." >&2
  exit 1
fi

echo "==> Fetching promtool"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial"
# With package lists of its own, apt needs no root and changes nothing on the system.
apt=(-qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
apt-get "${apt[@]}" update
# Newer releases have it in a package of its own.
(cd "$scratch" && { apt-get "${apt[@]}" download promtool 2>/dev/null || apt-get "${apt[@]}" download prometheus; })
dpkg-deb --extract "$scratch"/*.deb "$scratch/unpacked"
install "$scratch/unpacked/usr/bin/promtool" "$target"
