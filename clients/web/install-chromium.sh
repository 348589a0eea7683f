#!/usr/bin/env bash
# Makes sure that there is a browser for the tests: $CHROMIUM, one on PATH, or Playwright's own.
set -euo pipefail

if [[ ${CHROMIUM:-} ]] || command -v chromium-headless-shell >/dev/null; then
  exit 0
elif [[ $EUID == 0 ]] && grep -qs '^ID=debian' /etc/os-release; then
  echo "==> Installing Chromium's headless shell and Georgian fonts"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium-headless-shell fonts-noto-core >/dev/null
else
  playwright install --only-shell chromium
fi
