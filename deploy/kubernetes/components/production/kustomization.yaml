# Two of everything, so that losing a pod or a node stops no match.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replicas:
  - {name: matchmaker, count: 2}
  - {name: edge, count: 2}
patches:
  # Unlike `replicas`, a patch lets an overlay leave the archive out. And each apply of a count
  # would undo the work of an autoscaler.
  - target: {kind: Deployment, name: archive|table|gateway, labelSelector: "!bura-autoscaled"}
    patch: |
      - {op: add, path: /spec/replicas, value: 2}
  - target: {kind: HorizontalPodAutoscaler, name: coach|table|gateway}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 2}
      - {op: replace, path: /spec/maxReplicas, value: 20}
