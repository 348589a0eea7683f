# A pod that goes ends its streams, which all resume on the others at once. So pods go one at a time,
# after a quarter of an hour with room to spare, and the burst of resuming does not add one back.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: table
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: table}
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
    scaleDown:
      stabilizationWindowSeconds: 900
      policies: [{type: Pods, value: 1, periodSeconds: 180}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
    scaleDown:
      stabilizationWindowSeconds: 900
      policies: [{type: Pods, value: 1, periodSeconds: 180}]
---
# More pods hash more passwords and answer more reads. Writes take turns in the database.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: players
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: players}
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
