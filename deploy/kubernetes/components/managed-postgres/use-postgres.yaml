apiVersion: apps/v1
kind: Deployment
metadata:
  name: use-postgres
spec:
  template:
    spec:
      containers:
        - name: bura
          env:
            - name: BURA_DATABASE_URL
              valueFrom: {secretKeyRef: {name: bura-postgres, key: url}}
          volumeMounts:
            - {name: postgres, mountPath: /etc/postgres}
      volumes:
        - {name: postgres, secret: {secretName: bura-postgres}}
