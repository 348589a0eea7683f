apiVersion: apps/v1
kind: Deployment
metadata:
  name: players
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: players}
  template:
    metadata:
      labels: {app.kubernetes.io/name: players}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: players}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: players}}
      containers:
        - name: bura
          args: [serve, players, --port, "50054"]
          ports:
            - {name: grpc, containerPort: 50054}
          env:
            - name: BURA_OIDC_PROVIDERS
              valueFrom: {secretKeyRef: {name: bura, key: BURA_OIDC_PROVIDERS, optional: true}}
            - name: BURA_WEBHOOK_URLS
              valueFrom: {secretKeyRef: {name: bura, key: BURA_WEBHOOK_URLS, optional: true}}
            - name: BURA_WEBHOOK_SECRET
              valueFrom: {secretKeyRef: {name: bura, key: BURA_WEBHOOK_SECRET, optional: true}}
---
apiVersion: v1
kind: Service
metadata:
  name: players
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: players}
  ports:
    - {name: grpc, port: 50054}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: players
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: players}
