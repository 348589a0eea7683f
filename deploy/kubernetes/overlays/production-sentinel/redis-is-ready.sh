#!/bin/sh
# A replica counts only once it has caught up, so that a rollout or a drain waits for it.
redis-cli -h "$POD_IP" info replication | grep -qE '^(role:master|master_link_status:up)'
