apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: coach
spec:
  scaleTargetRef: {name: coach}
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    # A pod for every two searches that are running or waiting.
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.bura:9090
        query: sum(avg_over_time(bura_coach_queued[1m]) + avg_over_time(bura_coach_busy_workers[1m]))
        threshold: "2"
    # A queue is empty while there are enough pods, and this keeps them from being taken away.
    - type: cpu
      metricType: Utilization
      metadata: {value: "60"}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: keda
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: prometheus}
  ingress:
    - ports: [{port: 9090}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: keda}
