# Each alert has an entry in docs/hosting/runbook.md, and a test in tests/deploy/alert_cases.yaml.
groups:
  - name: bura
    rules:
      - alert: BuraServiceDown
        expr: |
          max by (service) (bura_ready) == 0 or absent(bura_ready{service="players"})
          or absent(bura_ready{service="matchmaker"}) or absent(bura_ready{service="table"})
          or absent(bura_ready{service="coach"}) or absent(bura_ready{service="gateway"})
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "No {{ $labels.service }} is ready."
          runbook: docs/hosting/runbook.md#buraservicedown

      - alert: BuraReplicaDown
        expr: max by (instance) (up{job="bura"} == 0 or bura_ready == 0)
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} is not ready, or does not answer."
          runbook: docs/hosting/runbook.md#burareplicadown

      - alert: BuraReplicaRestarting
        expr: max by (instance) (changes(process_start_time_seconds{job="bura"}[30m])) >= 3
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."
          runbook: docs/hosting/runbook.md#burareplicarestarting

      - alert: BuraCallsFailing
        expr: |
          sum by (service) (rate(bura_calls_total{code=~"INTERNAL|UNAVAILABLE", reason!="DRAINING"}[5m]))
          / sum by (service) (rate(bura_calls_total[5m])) > 0.02
          or sum by (service) (rate(bura_gateway_calls_total{code=~"INTERNAL|UNAVAILABLE"}[5m]))
          / sum by (service) (rate(bura_gateway_calls_total[5m])) > 0.02
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "Over 2% of calls to the {{ $labels.service }} fail."
          runbook: docs/hosting/runbook.md#buracallsfailing

      - alert: BuraRedisFailing
        expr: sum(rate(bura_redis_failures_total[2m])) > 0
        for: 4m
        labels: {severity: page}
        annotations:
          summary: Redis is away, or is refusing commands.
          runbook: docs/hosting/runbook.md#buraredisfailing

      - alert: BuraRedisNearlyFull
        expr: max(bura_redis_memory_ratio) > 0.8
        for: 10m
        labels: {severity: page}
        annotations:
          summary: Redis has used over 80% of its memory.
          runbook: docs/hosting/runbook.md#buraredisnearlyfull

      # The second line notices a loss that no service saw, because they all restarted with Redis.
      - alert: BuraStoreEmptied
        expr: |
          max(bura_store_emptied) == 1
          or max(bura_store_begun_seconds) > min(min_over_time(bura_store_begun_seconds[1d]))
        labels: {severity: page}
        annotations:
          summary: Redis has lost its data, and with it the matches in play.
          runbook: docs/hosting/runbook.md#burastoreemptied

      # A restore or a fresh start sets it for a moment, until Redis has the new id.
      - alert: BuraWrongStore
        expr: max(bura_wrong_store) == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Redis and the database do not belong together, and the services refuse them.
          runbook: docs/hosting/runbook.md#burawrongstore

      - alert: BuraMovesSlow
        expr: |
          1 - sum(rate(bura_gateway_move_seconds_bucket{le="0.5"}[5m]))
          / sum(rate(bura_gateway_move_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Over 5% of the moves from browsers wait more than half a second.
          runbook: docs/hosting/runbook.md#buramovesslow

      - alert: BuraCommitsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(bura_commit_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: One move in a hundred takes over 250 ms to store.
          runbook: docs/hosting/runbook.md#buracommitsslow

      - alert: BuraEventLoopLagging
        expr: |
          rate(bura_event_loop_lag_seconds_sum[5m]) / rate(bura_event_loop_lag_seconds_count[5m])
          > 0.03
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} is short of CPU."
          runbook: docs/hosting/runbook.md#buraeventlooplagging

      - alert: BuraTablesRefused
        expr: sum(rate(bura_calls_total{service="table", reason="SERVICE_FULL"}[2m])) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The table service is full, and refuses new matches.
          runbook: docs/hosting/runbook.md#buratablesrefused

      - alert: BuraGatewayCrowded
        expr: max by (instance) (bura_gateway_streams) > 5000
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} holds more than the 5,000 streams that it is sized for."
          runbook: docs/hosting/runbook.md#buragatewaycrowded

      # Browsers play on by Connect, so nothing else shows that a proxy blocks the WebSocket.
      - alert: BuraSocketsBlocked
        expr: |
          sum(rate(bura_gateway_calls_total{method="WatchTable"}[30m])) > 0.1
          and sum(rate(bura_gateway_calls_total{method="WatchTable"}[30m]))
          / sum(rate(bura_gateway_calls_total{method=~"Play|WatchTable"}[30m])) > 0.5
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Most tables are followed by Connect, and not on the WebSocket.
          runbook: docs/hosting/runbook.md#burasocketsblocked

      - alert: BuraDeadlinesOverdue
        expr: max(bura_overdue_deadlines) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Turn clocks and computer moves are running late.
          runbook: docs/hosting/runbook.md#buradeadlinesoverdue

      - alert: BuraResultsStuck
        expr: max(bura_outbox_lag_seconds) > 60
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: The matchmaker is not hearing of finished matches, so seats stay taken.
          runbook: docs/hosting/runbook.md#buraresultsstuck

      - alert: BuraArchiveBehind
        expr: max(bura_archive_lag_seconds) > 300 or max(bura_archive_backlog) > 10000
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Finished matches are piling up in Redis, and ratings are behind.
          runbook: docs/hosting/runbook.md#buraarchivebehind

      - alert: BuraDatabaseFailing
        expr: sum(rate(bura_database_failures_total[2m])) > 0
        for: 4m
        labels: {severity: page}
        annotations:
          summary: The database is away or is refusing work, so nobody can sign in.
          runbook: docs/hosting/runbook.md#buradatabasefailing

      - alert: BuraWebhookFailing
        expr: |
          max by (webhook) (bura_webhook_lag_seconds) > 900
          or max by (webhook) (bura_webhook_deliveries{state="abandoned"}) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The webhook {{ $labels.webhook }} is not taking results."
          runbook: docs/hosting/runbook.md#burawebhookfailing

      - alert: BuraLogDamaged
        expr: sum(increase(bura_damaged_logs_total[1h])) > 0
        labels: {severity: ticket}
        annotations:
          summary: A table's log was corrupt, and was set aside.
          runbook: docs/hosting/runbook.md#buralogdamaged

      # A view that was soon overtaken kept nobody waiting, so it counts neither way.
      - alert: BuraAdviceSlow
        expr: |
          1 - (
            sum by (seen_by) (rate(bura_advice_wait_seconds_bucket{outcome="answered", le="0.5"}[5m]))
          ) / (
            sum by (seen_by) (rate(bura_advice_wait_seconds_count[5m]))
            - sum by (seen_by) (rate(bura_advice_wait_seconds_bucket{outcome="abandoned", le="0.5"}[5m]))
          ) > 0.1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Over 10% of advice comes after half a second or never, as the {{ $labels.seen_by }} sees it."
          runbook: docs/hosting/runbook.md#buraadviceslow

      - alert: BuraCoachShedding
        expr: sum(rate(bura_coach_shed_total[5m])) > 0.1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: The coach is turning searches away.
          runbook: docs/hosting/runbook.md#buracoachshedding

      - alert: BuraComputerFallingBack
        expr: |
          sum(rate(bura_moves_total{origin="fallback"}[5m]))
          / sum(rate(bura_moves_total{origin=~"computer|fallback"}[5m])) > 0.05
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Over 5% of the computer's moves are made without the coach.
          runbook: docs/hosting/runbook.md#buracomputerfallingback

      # A deployment with a proxy of its own has had no such target, and stays quiet.
      - alert: BuraEdgeDown
        expr: max(max_over_time(up{job="edge"}[1d])) unless max(up{job="edge"}) == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: No edge proxy answers, so no player can get in.
          runbook: docs/hosting/runbook.md#buraedgedown

      - alert: BuraEdgeFailing
        expr: |
          sum(rate(traefik_entrypoint_requests_total{entrypoint="public", code=~"50[234]"}[5m]))
          / sum(rate(traefik_entrypoint_requests_total{entrypoint="public"}[5m])) > 0.02
        for: 10m
        labels: {severity: page}
        annotations:
          summary: The edge cannot pass on over 2% of calls.
          runbook: docs/hosting/runbook.md#buraedgefailing

      # The old certificate may still be reported beside its successor.
      - alert: BuraCertificateExpiring
        expr: max by (sans) (traefik_tls_certs_not_after) - time() < 14 * 86400
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: "The certificate for {{ $labels.sans }} ends within 14 days."
          runbook: docs/hosting/runbook.md#buracertificateexpiring

      - alert: BuraRedisReplicaLost
        expr: max(bura_redis_replicas) < max(max_over_time(bura_redis_replicas[7d]))
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Redis has fewer replicas than it had this week.
          runbook: docs/hosting/runbook.md#buraredisreplicalost

      - alert: BuraSentinelLost
        expr: min(bura_redis_silent_sentinels{service="table"}) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: A Sentinel does not answer.
          runbook: docs/hosting/runbook.md#burasentinellost

      # No kubelet reports the backups' volume between backups.
      - alert: BuraVolumeFilling
        expr: |
          max by (persistentvolumeclaim) (
            1 - kubelet_volume_stats_available_bytes{namespace="bura"} / kubelet_volume_stats_capacity_bytes
          ) > 0.8
          or label_replace(max(bura_backup_volume_ratio), "persistentvolumeclaim", "backups", "", "") > 0.8
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The volume {{ $labels.persistentvolumeclaim }} is over 80% full."
          runbook: docs/hosting/runbook.md#buravolumefilling

      # The second line gives a new deployment time for its first.
      - alert: BuraBackupOld
        expr: |
          time() - max(bura_last_backup_seconds) > 30 * 3600
          and max(max_over_time(bura_last_backup_seconds[7d] offset 30h))
        labels: {severity: ticket}
        annotations:
          summary: There has been no backup for 30 hours.
          runbook: docs/hosting/runbook.md#burabackupold
