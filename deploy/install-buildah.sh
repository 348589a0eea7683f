#!/usr/bin/env bash
# Makes sure that there is a buildah for the tests.
set -euo pipefail

if command -v buildah >/dev/null; then
  exit 0
elif [[ $EUID == 0 ]] && command -v apt-get >/dev/null; then
  echo "==> Installing buildah"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends buildah >/dev/null
else
  echo "These tests build the image with buildah. Install it, and run make again." >&2
  exit 1
fi
