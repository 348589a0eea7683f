#!/bin/sh
# Makes the database on a first start, and sets its owner's password on every start, so that
# changing the secret is enough. Only that owner can connect over the network, and it is no superuser.
set -eu
data=/var/lib/postgresql/data/cluster
# Secrets that were made before there was a database have no password for it.
password=$(printf %s "${POSTGRES_PASSWORD:-$REDIS_PASSWORD}" | sed "s/'/''/g")

run_sql() {
  postgres --single -D "$1" -c exit_on_error=on -c log_min_error_statement=panic postgres >/dev/null
}

if [ ! -d "$data" ]; then
  rm -rf "$data.new"
  initdb -D "$data.new" --username postgres --encoding UTF8 --locale C --data-checksums \
    --auth-local trust --auth-host reject
  echo "host bura bura all scram-sha-256" >"$data.new/pg_hba.conf"
  echo "local all all trust" >>"$data.new/pg_hba.conf"
  printf '%s\n' "CREATE ROLE bura LOGIN" "CREATE DATABASE bura OWNER bura" | run_sql "$data.new"
  mv "$data.new" "$data"
fi
chmod 700 "$data" # Kubernetes may have opened the volume to the pod's group.
printf '%s\n' "ALTER ROLE bura PASSWORD '$password'" | run_sql "$data"

exec postgres -D "$data" -c listen_addresses='*' -c unix_socket_directories=/tmp \
  -c shared_buffers=256MB
