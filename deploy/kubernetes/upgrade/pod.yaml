# What upgrade.sh changes in the services' pod, to have one that runs a command and ends.
metadata:
  labels: {app.kubernetes.io/name: migration}
spec:
  restartPolicy: Never
  topologySpreadConstraints: null
  securityContext: {fsGroup: 10001}
  containers:
    - name: bura
      ports: null
      startupProbe: null
      readinessProbe: null
      livenessProbe: null
      env:
        # Restoring an earlier release's backup takes about as much room as the database.
        - {name: TMPDIR, value: /backups}
      resources:
        requests: {cpu: 500m, memory: 256Mi}
        limits: {memory: 1Gi}
      volumeMounts:
        - {name: backups, mountPath: /backups}
  volumes:
    - {name: backups, persistentVolumeClaim: {claimName: backups}}
