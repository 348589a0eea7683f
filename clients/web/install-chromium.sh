#!/usr/bin/env bash
# Makes sure that there is a browser for the tests: $CHROMIUM, one on PATH, or Playwright's own.
# They run in the headless shell, but only the whole browser can say whether the site installs.
set -euo pipefail

if [[ ${CHROMIUM:-} ]] || { command -v chromium-headless-shell && command -v chromium; } >/dev/null; then
  exit 0
elif [[ $EUID == 0 ]] && grep -qs '^ID=debian' /etc/os-release; then
  echo "==> Installing Chromium, its headless shell and Georgian fonts"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium chromium-headless-shell fonts-noto-core >/dev/null
else
  playwright install chromium
fi
