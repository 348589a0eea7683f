apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      activeDeadlineSeconds: 21600 # A hung one would block all later ones.
      template:
        metadata:
          labels: {app.kubernetes.io/name: backup}
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: bura
              image: bura
              args: [admin, backup, /backups, --keep, "7"]
              envFrom:
                - configMapRef: {name: bura-settings}
              env:
                - name: BURA_SECRET
                  valueFrom: {secretKeyRef: {name: bura, key: BURA_SECRET}}
              resources:
                requests: {cpu: 250m, memory: 192Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: scratch, mountPath: /tmp}
                - {name: backups, mountPath: /backups}
          volumes:
            - {name: scratch, emptyDir: {}}
            - {name: backups, persistentVolumeClaim: {claimName: backups}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: backup
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: players}
  ingress:
    - ports: [{port: 50054}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: backup}
