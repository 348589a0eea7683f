apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: matchmaker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: matchmaker}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: matchmaker}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: matchmaker}}
      containers:
        - name: bura
          args: [serve, matchmaker, --port, "50051"]
          ports:
            - {name: grpc, containerPort: 50051}
---
apiVersion: v1
kind: Service
metadata:
  name: matchmaker
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: matchmaker}
  ports:
    - {name: grpc, port: 50051}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchmaker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: matchmaker}
