#!/usr/bin/env bash
# Makes sure that there is a Firefox, WebKitGTK's driver and a virtual screen.
set -euo pipefail

has() { command -v "$1" >/dev/null; }

if { has firefox-esr || has firefox; } && has WebKitWebDriver && has xvfb-run && has xauth; then
  exit 0
elif [[ $EUID == 0 ]] && grep -qs '^ID=debian' /etc/os-release; then
  echo "==> Installing Firefox, WebKitGTK, Xvfb and Georgian fonts"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    firefox-esr webkit2gtk-driver xvfb xauth fonts-noto-core >/dev/null
else
  echo "Install Firefox, WebKitWebDriver and xvfb-run first. On Debian:" >&2
  echo "  sudo apt-get install firefox-esr webkit2gtk-driver xvfb xauth" >&2
  exit 1
fi
