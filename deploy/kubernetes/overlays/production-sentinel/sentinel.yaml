apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sentinel
spec:
  serviceName: sentinel
  replicas: 3
  podManagementPolicy: Parallel
  # Time for a failover to end before a rollout takes the next one.
  minReadySeconds: 10
  selector:
    matchLabels: {app.kubernetes.io/name: sentinel}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sentinel}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app.kubernetes.io/name: sentinel}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: sentinel}}
      containers:
        - name: sentinel
          image: redis:8.8
          command: [sh, /scripts/start-sentinel.sh]
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: REDISCLI_AUTH
              valueFrom: {secretKeyRef: {name: bura, key: REDIS_PASSWORD}}
          ports:
            - {name: sentinel, containerPort: 26379}
          readinessProbe:
            exec: {command: [sh, -c, 'redis-cli -e -h "$POD_IP" -p 26379 ping']}
            periodSeconds: 2
            timeoutSeconds: 3
          resources:
            requests: {cpu: 50m, memory: 32Mi}
            limits: {memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scripts, mountPath: /scripts}
      volumes:
        - {name: scripts, configMap: {name: redis-scripts}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sentinel
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: sentinel}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sentinel
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: sentinel}
  ingress:
    - ports: [{port: 26379}]
      from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [matchmaker, table, redis, sentinel]}
