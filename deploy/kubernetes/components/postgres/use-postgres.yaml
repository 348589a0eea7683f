apiVersion: apps/v1
kind: Deployment
metadata:
  name: use-postgres
spec:
  template:
    spec:
      containers:
        - name: bura
          # The same choice of password as in start-postgres.sh, which `env` alone cannot make.
          command: [sh, -c, 'PGPASSWORD="${POSTGRES_PASSWORD:-$REDIS_PASSWORD}" exec bura "$@"', sh]
          env:
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: bura, key: POSTGRES_PASSWORD, optional: true}}
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: bura, key: REDIS_PASSWORD, optional: true}}
            # This PostgreSQL has no TLS. A network policy lets only this service reach it.
            - {name: BURA_DATABASE_URL, value: "postgresql://bura@postgres/bura?sslmode=disable"}
