apiVersion: apps/v1
kind: Deployment
metadata:
  name: coach
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: coach}
  template:
    metadata:
      labels: {app.kubernetes.io/name: coach}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: coach}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: coach}}
      containers:
        - name: bura
          args: [serve, coach, --port, "50053"]
          ports:
            - {name: grpc, containerPort: 50053}
---
apiVersion: v1
kind: Service
metadata:
  name: coach
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: coach}
  ports:
    - {name: grpc, port: 50053}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: coach
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: coach}
