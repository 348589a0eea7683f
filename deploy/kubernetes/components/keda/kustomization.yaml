# Scales the coach on its queue. It needs KEDA, in the namespace keda, and the monitoring component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [coach-scaler.yaml]
patches:
  # KEDA makes an autoscaler of its own, and refuses a Deployment that has one.
  - patch: |
      $patch: delete
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: coach, namespace: bura}
