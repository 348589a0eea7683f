#!/usr/bin/env bash
# Puts promtool at TARGET: the one on PATH, or Debian's. conda-forge's Prometheus comes without it.
set -euo pipefail
target="${1:?Usage: fetch-promtool.sh TARGET}"
program=promtool comes_with=Prometheus
source "$(dirname "$0")/../scripts/prepare-apt.sh"

# Newer releases have it in a package of its own.
(cd "$scratch" && { apt-get "${apt[@]}" download promtool 2>/dev/null || apt-get "${apt[@]}" download prometheus; })
dpkg-deb --extract "$scratch"/*.deb "$scratch/unpacked"
install "$scratch/unpacked/usr/bin/promtool" "$target"
