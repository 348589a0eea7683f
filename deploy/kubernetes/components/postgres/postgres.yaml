apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels: {app.kubernetes.io/name: postgres}
  template:
    metadata:
      labels: {app.kubernetes.io/name: postgres}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: postgres:17
          command: [sh, /scripts/start-postgres.sh]
          env:
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: bura, key: POSTGRES_PASSWORD, optional: true}}
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: bura, key: REDIS_PASSWORD, optional: true}}
          ports:
            - {name: postgres, containerPort: 5432}
          # There is no liveness probe, since a restart would only begin a long recovery again.
          readinessProbe:
            exec: {command: [pg_isready, -h, /tmp, -U, bura]}
            periodSeconds: 2
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: scripts, mountPath: /scripts}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scripts, configMap: {name: postgres-scripts}}
        - {name: scratch, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 50Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector: {app.kubernetes.io/name: postgres}
  ports:
    - {name: postgres, port: 5432}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: postgres}
  ingress:
    - ports: [{port: 5432}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: players}
