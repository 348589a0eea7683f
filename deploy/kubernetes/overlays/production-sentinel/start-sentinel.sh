#!/bin/sh
# Sentinel keeps what it learns in its configuration, so that is written only on an empty volume.
set -eu
config=/data/sentinel.conf

if [ ! -e "$config" ]; then
  # If the others have chosen another primary since, they will say so within seconds.
  cat >"$config.new" <<CONFIG
requirepass $REDISCLI_AUTH
sentinel resolve-hostnames yes
sentinel announce-hostnames yes
sentinel announce-ip $POD_NAME
sentinel monitor bura redis-0 6379 2
sentinel auth-pass bura $REDISCLI_AUTH
sentinel down-after-milliseconds bura 3000
sentinel failover-timeout bura 10000
sentinel parallel-syncs bura 2
CONFIG
  mv "$config.new" "$config"
fi
exec redis-server "$config" --sentinel --dir /data --bind "$POD_IP"
