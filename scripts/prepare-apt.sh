# shellcheck shell=bash
# Sourced by a script that puts $program at $target. If one is on PATH, it links that and exits.
# Otherwise it leaves apt's options in $apt, and a folder to download into in $scratch.
mkdir -p "$(dirname "$target")"

if found=$(command -v "$program"); then
  ln -sf "$found" "$target"
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "Put $program${comes_with:+, which comes with $comes_with,} on PATH, and run make again." >&2
  exit 1
fi

echo "==> Fetching $program"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial"
# With package lists of its own, apt needs no root and changes nothing on the system.
apt=(-qq -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
apt-get "${apt[@]}" update
