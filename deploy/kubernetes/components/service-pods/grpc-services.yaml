apiVersion: apps/v1
kind: Deployment
metadata:
  name: grpc-services
spec:
  template:
    spec:
      containers:
        - name: bura
          env:
            - name: BURA_SECRET
              valueFrom: {secretKeyRef: {name: bura, key: BURA_SECRET}}
            - name: BURA_OTHER_SECRET
              valueFrom: {secretKeyRef: {name: bura, key: BURA_OTHER_SECRET, optional: true}}
          # The kubelet cannot probe over TLS, so probes have a port that never serves it.
          ports:
            - {name: probes, containerPort: 8081}
          startupProbe:
            grpc: {port: 8081}
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 120
          # Slow enough to sit out a failover of its store, which every replica would report at once.
          readinessProbe:
            grpc: {port: 8081}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 4
          # This one passes while Redis or the database is unreachable, since a restart would not help.
          livenessProbe:
            grpc: {port: 8081, service: liveness}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
