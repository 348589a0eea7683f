# For promtool. A series has a sample a minute: "0+5x30" starts at 0 and grows by 5, 30 times.
rule_files: [../../deploy/kubernetes/components/monitoring/config/alerts.yaml]
tests:
  - name: a busy, healthy service with a brief upset raises nothing
    interval: 1m
    input_series:
      - series: 'bura_ready{service="matchmaker", instance="matchmaker-1"}'
        values: 1+0x30
      - series: 'bura_ready{service="table", instance="table-1"}'
        values: 1 0 1+0x28
      - series: 'bura_ready{service="coach", instance="coach-1"}'
        values: 1+0x30
      - series: 'bura_ready{service="gateway", instance="gateway-1"}'
        values: 1+0x30
      - series: 'bura_calls_total{service="table", code="OK", reason=""}'
        values: 0+1000x30
      - series: 'bura_gateway_calls_total{service="gateway", code="OK"}'
        values: 0+1000x30
      - series: 'bura_calls_total{service="table", code="UNAVAILABLE", reason="DRAINING"}'
        values: 0+500x30
      - series: 'bura_calls_total{service="table", code="ABORTED", reason="STALE_POSITION"}'
        values: 0+500x30
      - series: 'bura_gateway_calls_total{service="gateway", code="UNAVAILABLE"}'
        values: 0+5x30
      - series: 'up{job="bura", instance="table-1"}'
        values: 1+0x30
      - series: 'process_start_time_seconds{job="bura", instance="table-1"}'
        values: 1+0x9 600+0x20
      - series: 'bura_redis_failures_total'
        values: 0+0x17 40+0x12
      - series: 'bura_redis_memory_ratio'
        values: 0.7+0x30
      - series: 'bura_commit_seconds_bucket{le="0.25"}'
        values: 0+995x30
      - series: 'bura_commit_seconds_bucket{le="0.5"}'
        values: 0+1000x30
      - series: 'bura_commit_seconds_bucket{le="+Inf"}'
        values: 0+1000x30
      - series: 'bura_event_loop_lag_seconds_sum{instance="table-1"}'
        values: 0+2x30
      - series: 'bura_event_loop_lag_seconds_count{instance="table-1"}'
        values: 0+500x30
      - series: 'bura_overdue_deadlines'
        values: 0+0x17 9 9 9 0
      - series: 'bura_outbox_lag_seconds'
        values: 5+0x30
      - series: 'bura_ready{service="players", instance="players-1"}'
        values: 1+0x17 0 1+0x11
      - series: 'bura_wrong_store'
        values: 0+0x19 1 0+0x9
      - series: 'bura_store_begun_seconds'
        values: 1000+0x30
      - series: 'bura_archive_lag_seconds'
        values: 0+0x15 60 120 180 0+0x11
      - series: 'bura_database_failures_total'
        values: 0+0x17 10 20+0x11
      - series: 'bura_coach_shed_total'
        values: 0+1x30
      - series: 'bura_moves_total{origin="computer"}'
        values: 0+1000x30
      - series: 'bura_moves_total{origin="fallback"}'
        values: 0+10x30
    promql_expr_test:
      - expr: 'ALERTS{alertstate="firing"}'
        eval_time: 20m
        exp_samples: []

  - name: no table is ready, and the players service has no pod
    interval: 1m
    input_series:
      - series: 'bura_ready{service="players", instance="players-1"}'
        values: 1 1 stale
      - series: 'bura_ready{service="matchmaker", instance="matchmaker-1"}'
        values: 1+0x30
      - series: 'bura_ready{service="table", instance="table-1"}'
        values: 1 1 0+0x28
      - series: 'bura_ready{service="coach", instance="coach-1"}'
        values: 1+0x30
      - series: 'bura_ready{service="gateway", instance="gateway-1"}'
        values: 1+0x30
    promql_expr_test:
      - expr: 'ALERTS{alertstate="firing"}'
        eval_time: 3m
        exp_samples: []
      - expr: 'ALERTS{alertstate="firing"}'
        eval_time: 5m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraServiceDown", alertstate="firing", service="table", severity="page"}', value: 1}
          - {labels: 'ALERTS{alertname="BuraServiceDown", alertstate="firing", service="players", severity="page"}', value: 1}

  # The rest leave out bura_ready, and so the alert that its absence raises.
  - name: one replica is unready and another is silent
    interval: 1m
    input_series:
      - series: 'bura_ready{instance="table-1"}'
        values: 0+0x30
      - series: 'up{job="bura", instance="table-2"}'
        values: 0+0x30
    promql_expr_test:
      - expr: &firing 'ALERTS{alertstate="firing", alertname!="BuraServiceDown"}'
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraReplicaDown", alertstate="firing", instance="table-1", severity="ticket"}', value: 1}
          - {labels: 'ALERTS{alertname="BuraReplicaDown", alertstate="firing", instance="table-2", severity="ticket"}', value: 1}

  - name: a replica keeps restarting
    interval: 1m
    input_series:
      - series: 'process_start_time_seconds{job="bura", instance="coach-1"}'
        values: 1+0x4 300+0x4 600+0x4 900+0x9
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraReplicaRestarting", alertstate="firing", instance="coach-1", severity="ticket"}', value: 1}

  - name: calls fail
    interval: 1m
    input_series:
      - series: 'bura_calls_total{service="table", code="OK", reason=""}'
        values: 0+1000x30
      - series: 'bura_gateway_calls_total{service="gateway", code="OK"}'
        values: 0+1000x30
      - series: 'bura_calls_total{service="table", code="INTERNAL", reason="INTERNAL"}'
        values: 0+50x30
      - series: 'bura_gateway_calls_total{service="gateway", code="UNAVAILABLE"}'
        values: 0+50x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraCallsFailing", alertstate="firing", service="table", severity="page"}', value: 1}
          - {labels: 'ALERTS{alertname="BuraCallsFailing", alertstate="firing", service="gateway", severity="page"}', value: 1}

  - name: Redis is away
    interval: 1m
    input_series:
      - series: 'bura_redis_failures_total'
        values: 0+100x30
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraRedisFailing", alertstate="firing", severity="page"}', value: 1}

  - name: Redis fills up
    interval: 1m
    input_series:
      - series: 'bura_redis_memory_ratio'
        values: 0.76+0.01x30
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraRedisNearlyFull", alertstate="firing", severity="page"}', value: 1}

  - name: commits are slow
    interval: 1m
    input_series:
      - series: 'bura_commit_seconds_bucket{le="0.25"}'
        values: 0+950x30
      - series: 'bura_commit_seconds_bucket{le="0.5"}'
        values: 0+1000x30
      - series: 'bura_commit_seconds_bucket{le="+Inf"}'
        values: 0+1000x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraCommitsSlow", alertstate="firing", severity="ticket"}', value: 1}

  - name: an event loop lags
    interval: 1m
    input_series:
      - series: 'bura_event_loop_lag_seconds_sum{instance="table-1"}'
        values: 0+25x30
      - series: 'bura_event_loop_lag_seconds_count{instance="table-1"}'
        values: 0+500x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraEventLoopLagging", alertstate="firing", instance="table-1", severity="ticket"}', value: 1}

  - name: the tables are full
    interval: 1m
    input_series:
      - series: 'bura_calls_total{service="table", code="RESOURCE_EXHAUSTED", reason="SERVICE_FULL"}'
        values: 0+3x30
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraTablesRefused", alertstate="firing", severity="page"}', value: 1}

  - name: one gateway holds too many sockets
    interval: 1m
    input_series:
      - series: 'bura_gateway_streams{instance="gateway-1"}'
        values: 5500+0x30
      - series: 'bura_gateway_streams{instance="gateway-2"}'
        values: 4000+0x30
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraGatewayCrowded", alertstate="firing", instance="gateway-1", severity="ticket"}', value: 1}

  - name: no socket has ever got through
    interval: 1m
    input_series:
      - series: 'bura_gateway_calls_total{method="WatchTable", code="OK"}'
        values: 0+60x30
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraSocketsBlocked", alertstate="firing", severity="ticket"}', value: 1}

  - name: a few browsers fall back to Connect
    interval: 1m
    input_series:
      - series: 'bura_gateway_calls_total{method="WatchTable", code="OK"}'
        values: 0+60x30
      - series: 'bura_gateway_calls_total{method="Play", code="OK"}'
        values: 0+600x30
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples: []

  - name: deadlines pile up
    interval: 1m
    input_series:
      - series: 'bura_overdue_deadlines'
        values: 0+40x30
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraDeadlinesOverdue", alertstate="firing", severity="page"}', value: 1}

  - name: results do not get through
    interval: 1m
    input_series:
      - series: 'bura_outbox_lag_seconds'
        values: 0+60x30
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraResultsStuck", alertstate="firing", severity="ticket"}', value: 1}

  - name: a starved coach sheds nothing, and its advice is abandoned
    interval: 1m
    input_series:
      - series: 'bura_advice_wait_seconds_count{seen_by="gateway", outcome="answered"}'
        values: 0+0x30
      - series: 'bura_advice_wait_seconds_bucket{seen_by="gateway", outcome="answered", le="0.5"}'
        values: 0+0x30
      - series: 'bura_advice_wait_seconds_count{seen_by="gateway", outcome="abandoned"}'
        values: 0+740x30
      - series: 'bura_advice_wait_seconds_bucket{seen_by="gateway", outcome="abandoned", le="0.5"}'
        values: 0+20x30
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraAdviceSlow", alertstate="firing", seen_by="gateway", severity="ticket"}', value: 1}

  - name: quick players overtake much of their advice
    interval: 1m
    input_series:
      - series: 'bura_advice_wait_seconds_count{seen_by="gateway", outcome="answered"}'
        values: 0+500x30
      - series: 'bura_advice_wait_seconds_bucket{seen_by="gateway", outcome="answered", le="0.5"}'
        values: 0+490x30
      - series: 'bura_advice_wait_seconds_count{seen_by="gateway", outcome="abandoned"}'
        values: 0+740x30
      - series: 'bura_advice_wait_seconds_bucket{seen_by="gateway", outcome="abandoned", le="0.5"}'
        values: 0+735x30
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []

  - name: moves from browsers are slow
    interval: 1m
    input_series:
      - series: 'bura_gateway_move_seconds_count'
        values: 0+1000x30
      - series: 'bura_gateway_move_seconds_bucket{le="0.5"}'
        values: 0+900x30
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraMovesSlow", alertstate="firing", severity="page"}', value: 1}

  - name: the coach sheds load
    interval: 1m
    input_series:
      - series: 'bura_coach_shed_total{work="advice"}'
        values: 0+60x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraCoachShedding", alertstate="firing", severity="ticket"}', value: 1}

  - name: the computer plays without the coach
    interval: 1m
    input_series:
      - series: 'bura_moves_total{origin="computer"}'
        values: 0+800x30
      - series: 'bura_moves_total{origin="fallback"}'
        values: 0+200x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraComputerFallingBack", alertstate="firing", severity="ticket"}', value: 1}

  - name: a service sees Redis lose its data
    interval: 1m
    input_series:
      - series: 'bura_store_emptied'
        values: 0+0x4 1+0x9 0+0x10
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraStoreEmptied", alertstate="firing", severity="page"}', value: 1}
      - expr: *firing
        eval_time: 20m
        exp_samples: []

  - name: Redis loses its data as every service restarts
    interval: 1m
    input_series:
      - series: 'bura_store_begun_seconds{instance="table-1"}'
        values: 1000+0x4 stale
      - series: 'bura_store_begun_seconds{instance="table-2"}'
        values: _ _ _ _ _ _ 2000+0x9 0+0x10
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraStoreEmptied", alertstate="firing", severity="page"}', value: 1}
      - expr: *firing
        eval_time: 20m
        exp_samples: []

  - name: the database has been lost
    interval: 1m
    input_series:
      - series: 'bura_wrong_store{service="players"}'
        values: 0+0x4 1+0x25
      - series: 'bura_wrong_store{service="coach"}'
        values: 0+0x30
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraWrongStore", alertstate="firing", severity="page"}', value: 1}

  - name: matches wait for the archive
    interval: 1m
    input_series:
      - series: 'bura_archive_lag_seconds'
        values: 0+60x30
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraArchiveBehind", alertstate="firing", severity="ticket"}', value: 1}

  - name: matches pile up for the archive
    interval: 1m
    input_series:
      - series: 'bura_archive_backlog'
        values: 20000+0x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraArchiveBehind", alertstate="firing", severity="ticket"}', value: 1}

  - name: the database refuses work
    interval: 1m
    input_series:
      - series: 'bura_database_failures_total'
        values: 0+10x30
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraDatabaseFailing", alertstate="firing", severity="page"}', value: 1}

  - name: one webhook is late, and one has given up
    interval: 1m
    input_series:
      - series: 'bura_webhook_lag_seconds{webhook="a"}'
        values: 1000+60x30
      - series: 'bura_webhook_deliveries{webhook="b", state="abandoned"}'
        values: 1+0x30
      - series: 'bura_webhook_deliveries{webhook="c", state="waiting"}'
        values: 5+0x30
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraWebhookFailing", alertstate="firing", severity="ticket", webhook="a"}', value: 1}
          - {labels: 'ALERTS{alertname="BuraWebhookFailing", alertstate="firing", severity="ticket", webhook="b"}', value: 1}

  - name: a log is set aside
    interval: 1m
    input_series:
      - series: 'bura_damaged_logs_total'
        values: 0+0x4 1+0x25
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraLogDamaged", alertstate="firing", severity="ticket"}', value: 1}

  - name: the edge's pods are gone
    interval: 1m
    input_series:
      - series: 'up{job="edge", instance="edge-1"}'
        values: 1+0x9 stale
    promql_expr_test:
      - expr: *firing
        eval_time: 11m
        exp_samples: []
      - expr: *firing
        eval_time: 13m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraEdgeDown", alertstate="firing", severity="page"}', value: 1}

  - name: the edge reaches no service
    interval: 1m
    input_series:
      - series: 'traefik_entrypoint_requests_total{entrypoint="public", code="200"}'
        values: 0+100x30
      - series: 'traefik_entrypoint_requests_total{entrypoint="public", code="502"}'
        values: 0+5x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraEdgeFailing", alertstate="firing", severity="page"}', value: 1}

  - name: one certificate is about to end, and one was renewed
    interval: 1m
    input_series:
      - series: 'traefik_tls_certs_not_after{sans="a", serial="1"}'
        values: 86400+0x90
      - series: 'traefik_tls_certs_not_after{sans="b", serial="2"}'
        values: 86400+0x90
      - series: 'traefik_tls_certs_not_after{sans="b", serial="3"}'
        values: 8640000+0x90
    promql_expr_test:
      - expr: *firing
        eval_time: 59m
        exp_samples: []
      - expr: *firing
        eval_time: 61m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraCertificateExpiring", alertstate="firing", severity="ticket", sans="a"}', value: 1}

  - name: a replica and a Sentinel are lost
    interval: 1m
    input_series:
      - series: 'bura_redis_replicas'
        values: 2+0x4 1+0x25
      - series: 'bura_redis_silent_sentinels{service="table"}'
        values: 0+0x4 1+0x25
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: []
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraRedisReplicaLost", alertstate="firing", severity="ticket"}', value: 1}
          - {labels: 'ALERTS{alertname="BuraSentinelLost", alertstate="firing", severity="ticket"}', value: 1}

  - name: two volumes of three are filling
    interval: 1m
    input_series:
      - series: 'kubelet_volume_stats_available_bytes{namespace="bura", persistentvolumeclaim="data-postgres-0"}'
        values: 15+0x30
      - series: 'kubelet_volume_stats_capacity_bytes{namespace="bura", persistentvolumeclaim="data-postgres-0"}'
        values: 100+0x30
      - series: 'kubelet_volume_stats_available_bytes{namespace="bura", persistentvolumeclaim="data-redis-0"}'
        values: 25+0x30
      - series: 'kubelet_volume_stats_capacity_bytes{namespace="bura", persistentvolumeclaim="data-redis-0"}'
        values: 100+0x30
      - series: 'bura_backup_volume_ratio'
        values: 0.9+0x30
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraVolumeFilling", alertstate="firing", severity="ticket", persistentvolumeclaim="data-postgres-0"}', value: 1}
          - {labels: 'ALERTS{alertname="BuraVolumeFilling", alertstate="firing", severity="ticket", persistentvolumeclaim="backups"}', value: 1}

  - name: a new deployment never makes a backup
    interval: 5m
    input_series:
      - series: 'bura_last_backup_seconds'
        values: 0+0x400
    promql_expr_test:
      - expr: *firing
        eval_time: 29h
        exp_samples: []
      - expr: *firing
        eval_time: 31h
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraBackupOld", alertstate="firing", severity="ticket"}', value: 1}

  - name: backups stop after the first day
    interval: 5m
    input_series:
      - series: 'bura_last_backup_seconds'
        values: 0+0x287 86400+0x400
    promql_expr_test:
      - expr: *firing
        eval_time: 53h
        exp_samples: []
      - expr: *firing
        eval_time: 55h
        exp_samples:
          - {labels: 'ALERTS{alertname="BuraBackupOld", alertstate="firing", severity="ticket"}', value: 1}
