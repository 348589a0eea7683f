#!/usr/bin/env bash
# Stops Bura, backs up, migrates, and starts this version. It is safe to run again. With --restore,
# an earlier release's backup takes the place of the data. Other options go to Compose, such as -f.
set -euo pipefail
here=$(dirname "$0")
work=(migrate --backup /backups)
if [[ ${1-} == --accept-loss ]]; then
  work+=("$1")
  shift
elif [[ ${1-} == --restore && ${2-} == /* ]]; then
  work=(restore --replace "$2")
  shift 2
elif [[ ${1-} =~ ^(--restore|--help|-h|[^-]) ]]; then
  echo "Usage: upgrade.sh [--accept-loss | --restore /backups/FILE] [COMPOSE OPTION...]" >&2
  exit 2
fi
options=(-f "$here/compose.yaml" --env-file "${BURA_SECRETS:-$here/../secrets}/bura.env" "$@")
one_offs=(--profile backup --profile migration)

compose() { docker compose "${options[@]}" "$@"; }

state="This run stopped no service."
trap '[[ $? == 0 ]] || echo "The upgrade failed. $state" >&2' EXIT

echo "==> Building the image"
# Each service has an image of its own, and `up --build` would leave the backup's as it was.
compose "${one_offs[@]}" build

echo "==> Stopping the services"
state="Nothing was started. Mend the cause and run this again, or see docs/hosting/upgrading.md#going-back."
# This also ends a backup or a migration that is still running, and an earlier release's archive.
compose "${one_offs[@]}" down --remove-orphans

echo "==> Running bura admin ${work[*]}"
compose run --rm -T migration admin "${work[@]}"

echo "==> Starting the services"
state="The data is in place, but not every service has started. Mend the cause and run this again."
compose up -d
echo "Bura is starting. To go back, empty Redis and the database, start the earlier release, and have"
echo "it restore the before-migration file on the volume backups: see docs/hosting/upgrading.md#going-back."
