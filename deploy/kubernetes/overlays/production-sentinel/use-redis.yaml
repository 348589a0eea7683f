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
            - name: BURA_REDIS_URL
              value: redis+sentinel://:$(REDIS_PASSWORD)@sentinel-0,sentinel-1,sentinel-2/bura?sentinel_password=$(REDIS_PASSWORD)
            # One of the two: a move outlives the primary, and play goes on without a replica.
            - {name: BURA_REDIS_WAIT_REPLICAS, value: "1"}
