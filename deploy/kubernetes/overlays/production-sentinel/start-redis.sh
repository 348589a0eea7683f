#!/bin/sh
# Starts as the primary only if most Sentinels say that this pod is, and otherwise as its replica.
set -eu

ask() {
  timeout 3 redis-cli -e -h "$1" -p 26379 sentinel "$2" bura 2>/dev/null
}

agreed_primary() {
  for sentinel in sentinel-0 sentinel-1 sentinel-2; do
    ask "$sentinel" get-master-addr-by-name | head -n 1
  done | grep '^redis-' | sort | uniq -d
}

# A primary that restarts lets a replica take over. If it came back in mid-failover, it would take
# moves that the new primary never gets; and without its volume, it would empty its replicas.
# The Sentinels know of no replica only on a first install.
should_give_way() {
  [ "$primary" = "$POD_NAME" ] && { [ "$waited" -lt 20 ] || [ ! -e /data/appendonlydir ]; } &&
    for sentinel in sentinel-0 sentinel-1 sentinel-2; do ask "$sentinel" replicas; done |
    grep -q '^redis-'
}

waited=0
until primary=$(agreed_primary) && [ -n "$primary" ] && ! should_give_way; do
  echo "Waiting for the Sentinels to agree on a primary."
  sleep 1
  waited=$((waited + 1))
done
[ "$primary" = "$POD_NAME" ] || set -- --replicaof "$primary" 6379

# Without appendfsync always, a primary that restarts before a failover loses recent moves.
exec redis-server --dir /data --bind "$POD_IP" --replica-announce-ip "$POD_NAME" \
  --requirepass "$REDISCLI_AUTH" --masterauth "$REDISCLI_AUTH" \
  --appendonly yes --appendfsync always --save "" --repl-diskless-sync-delay 0 \
  --maxmemory 2gb --maxmemory-policy noeviction "$@"
