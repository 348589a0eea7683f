# They add and remove pods as slowly as those of the component `autoscaling`, which says why.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: table
spec:
  scaleTargetRef: {name: table}
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    # Three fifths of BURA_MAX_TABLES.
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.bura:9090
        query: sum(bura_live_tables)
        threshold: "3000"
    - type: cpu
      metricType: Utilization
      metadata: {value: "60"}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp: {stabilizationWindowSeconds: 60}
        scaleDown:
          stabilizationWindowSeconds: 900
          policies: [{type: Pods, value: 1, periodSeconds: 180}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: gateway
spec:
  scaleTargetRef: {name: gateway}
  minReplicaCount: 2
  maxReplicaCount: 20
  triggers:
    # Three fifths of the 5,000 sockets that a gateway is sized for.
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.bura:9090
        query: sum(bura_gateway_streams)
        threshold: "3000"
    - type: cpu
      metricType: Utilization
      metadata: {value: "60"}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp: {stabilizationWindowSeconds: 60}
        scaleDown:
          stabilizationWindowSeconds: 900
          policies: [{type: Pods, value: 1, periodSeconds: 180}]
