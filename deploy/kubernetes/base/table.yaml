apiVersion: apps/v1
kind: Deployment
metadata:
  name: table
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: table}
  template:
    metadata:
      labels: {app.kubernetes.io/name: table}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: table}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: table}}
      containers:
        - name: bura
          args: [serve, table, --port, "50052"]
          ports:
            - {name: grpc, containerPort: 50052}
---
apiVersion: v1
kind: Service
metadata:
  name: table
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: table}
  ports:
    - {name: grpc, port: 50052}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: table
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: table}
