apiVersion: apps/v1
kind: Deployment
metadata:
  name: archive
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: archive}
  template:
    metadata:
      labels: {app.kubernetes.io/name: archive}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: archive}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: archive}}
      containers:
        - name: bura
          args: [serve, archive, --port, "50054"]
          ports:
            - {name: grpc, containerPort: 50054}
          env:
            - name: BURA_WEBHOOK_URLS
              valueFrom: {secretKeyRef: {name: bura, key: BURA_WEBHOOK_URLS, optional: true}}
            - name: BURA_WEBHOOK_SECRET
              valueFrom: {secretKeyRef: {name: bura, key: BURA_WEBHOOK_SECRET, optional: true}}
          resources:
            requests: {cpu: 250m, memory: 192Mi}
            limits: {memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: archive
  annotations:
    traefik.ingress.kubernetes.io/service.serversscheme: h2c
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: archive}
  ports:
    - {name: grpc, port: 50054}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: archive
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: archive}
