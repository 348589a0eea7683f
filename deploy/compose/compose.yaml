# Bura on one machine. From the top of the repository:
#   deploy/make-secrets.sh localhost
#   docker compose -f deploy/compose/compose.yaml --env-file deploy/secrets/bura.env up -d --build
name: bura

x-locked: &locked
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp]

# No BURA_ setting goes under `environment`, where even an empty one would hide settings.env's.
# Of the files under `env_file`, the last to name a setting wins.
x-service: &service
  <<: *locked
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  stop_grace_period: 30s

x-with-redis: &with-redis
  <<: *service
  env_file: [environment/defaults.env, environment/redis.env, settings.env, environment/tokens.env]
  depends_on:
    redis: {condition: service_healthy}

# No service waits for another: each finds its peers when they come.
services:
  players:
    <<: *service
    command: [serve, players]
    env_file:
      - environment/defaults.env
      - settings.env
      - environment/tokens.env
      - environment/oidc.env
      - environment/webhooks.env
    environment: &database-password
      PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:-${REDIS_PASSWORD:?Run deploy/make-secrets.sh, and pass --env-file}}
    depends_on:
      postgres: {condition: service_healthy}

  matchmaker:
    <<: *with-redis
    command: [serve, matchmaker]

  table:
    <<: *with-redis
    command: [serve, table]

  coach:
    <<: *service
    command: [serve, coach]
    env_file: [environment/defaults.env, settings.env, environment/tokens.env]
    volumes: &site ["${BURA_SITE:-./site}:/site:ro"]

  gateway:
    <<: *service
    command: [serve, gateway]
    env_file: [environment/defaults.env, settings.env]
    volumes: *site

  # It runs only when asked: docker compose ... run --rm backup
  # With `depends_on`, cron would start the players service in the middle of an upgrade.
  backup:
    <<: *service
    profiles: [backup]
    restart: "no"
    command: [admin, backup, /backups, --keep, "7"]
    env_file: [environment/defaults.env, settings.env, environment/tokens.env]
    volumes: ["backups:/backups"]

  # upgrade.sh runs it, while the services are stopped.
  migration:
    <<: *service
    profiles: [migration]
    restart: "no"
    command: [admin, migrate, --backup, /backups]
    env_file: [environment/defaults.env, environment/redis.env, settings.env]
    environment:
      <<: *database-password
      TMPDIR: /backups # Restoring an earlier release's backup takes too much room for memory.
    depends_on:
      redis: {condition: service_healthy}
      postgres: {condition: service_healthy}
    volumes: ["backups:/backups"]

  edge:
    <<: *locked
    image: traefik:v3.7
    user: "65532:65532"
    entrypoint: [traefik]
    command:
      - --entrypoints.public.address=:8443
      # The default ends every Play stream after 60 seconds, however busy it is.
      - --entrypoints.public.transport.respondingtimeouts.readtimeout=0
      - --providers.file.filename=/etc/bura/routes.yaml
      - --entrypoints.public.asdefault=true
      - --entrypoints.metrics.address=:9100
      - --metrics.prometheus.entrypoint=metrics
      - --global.checknewversion=false
      - --log.format=json
    ports: ["${BURA_PUBLISH:-127.0.0.1:8443}:8443"]
    volumes:
      - ./routes.yaml:/etc/bura/routes.yaml:ro
      - ${BURA_SECRETS:-../secrets}/tls.crt:/etc/bura/tls.crt:ro
      - ${BURA_SECRETS:-../secrets}/tls.key:/etc/bura/tls.key:ro

  redis:
    <<: *locked
    image: redis:8.8
    user: "999:999"
    entrypoint: [redis-server]
    command: >-
      --dir /data --requirepass ${REDIS_PASSWORD:?Run deploy/make-secrets.sh, and pass --env-file} --appendonly yes --appendfsync always --save ""
      --maxmemory 1gb --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Run deploy/make-secrets.sh, and pass --env-file}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      retries: 60
    volumes: ["redis:/data"]

  postgres:
    <<: *locked
    image: postgres:17
    user: "999:999"
    entrypoint: [sh]
    command: [/scripts/start-postgres.sh]
    stop_grace_period: 60s
    environment:
      POSTGRES_PASSWORD: *postgres-password
    healthcheck:
      test: [CMD, pg_isready, -h, /tmp, -U, bura]
      interval: 2s
      retries: 300
    volumes:
      - ../kubernetes/components/postgres/start-postgres.sh:/scripts/start-postgres.sh:ro
      - postgres:/var/lib/postgresql/data

  prometheus:
    <<: *locked
    image: prom/prometheus:v3.5.0
    entrypoint: [prometheus]
    command: [--config.file=/etc/prometheus/prometheus.yaml, --storage.tsdb.path=/prometheus]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ../kubernetes/components/monitoring/config/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    <<: *locked
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Run deploy/make-secrets.sh, and pass --env-file}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/bura/dashboard.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../kubernetes/components/monitoring/config/datasources.yaml:/etc/grafana/provisioning/datasources/bura.yaml:ro
      - ../kubernetes/components/monitoring/config/dashboards.yaml:/etc/grafana/provisioning/dashboards/bura.yaml:ro
      - ../kubernetes/components/monitoring/config/dashboard.json:/etc/bura/dashboard.json:ro
      - grafana:/var/lib/grafana

  # It collects and shows traces, which it keeps in memory. settings.env says how to turn it on.
  jaeger:
    <<: *locked
    profiles: [tracing]
    image: jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:16686:16686"]

volumes:
  backups:
  redis:
  postgres:
  prometheus:
  grafana:
