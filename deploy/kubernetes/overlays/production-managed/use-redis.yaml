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
            # Memorystore's certificate has no Authority Key Identifier, so Python 3.13 needs the
            # URL to exclude VERIFY_X509_STRICT. The chain and the address are still checked.
            - name: BURA_REDIS_URL
              valueFrom: {secretKeyRef: {name: bura-redis, key: url}}
            # 0 if it has no replica, or does not offer WAIT. A failover can then lose moves.
            - {name: BURA_REDIS_WAIT_REPLICAS, value: "1"}
          volumeMounts:
            - {name: redis, mountPath: /etc/redis}
      volumes:
        - {name: redis, secret: {secretName: bura-redis}}
