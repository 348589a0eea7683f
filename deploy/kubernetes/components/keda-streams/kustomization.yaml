# Scales the tables and the gateways on what they hold, as well as on their CPU: an idle player
# takes a place, and no CPU. List it after `autoscaling` and `keda`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scalers.yaml]
patches:
  # KEDA makes autoscalers of its own, and refuses a Deployment that has one.
  - target: {kind: HorizontalPodAutoscaler, name: table|gateway}
    patch: |
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: replaced}
