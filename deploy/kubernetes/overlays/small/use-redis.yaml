apiVersion: apps/v1
kind: Deployment
metadata:
  name: use-redis
spec:
  template:
    spec:
      containers:
        - name: bura
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: bura, key: REDIS_PASSWORD}}
            - {name: BURA_REDIS_URL, value: "redis://:$(REDIS_PASSWORD)@redis:6379"}
