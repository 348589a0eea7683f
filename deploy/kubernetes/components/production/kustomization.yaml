# Two of everything, so that losing a pod or a node stops no match.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replicas:
  - {name: matchmaker, count: 2}
  - {name: edge, count: 2}
patches:
  # Each apply of a count would undo the work of an autoscaler.
  - target: {kind: Deployment, name: players|table|gateway, labelSelector: "!bura-autoscaled"}
    patch: |
      - {op: add, path: /spec/replicas, value: 2}
  - target: {kind: HorizontalPodAutoscaler, name: coach|table|gateway}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 2}
      - {op: replace, path: /spec/maxReplicas, value: 20}
  # Each pod opens up to 8 of PostgreSQL's 100 connections, and a rollout adds pods.
  - target: {kind: HorizontalPodAutoscaler, name: players}
    patch: |
      - {op: replace, path: /spec/minReplicas, value: 2}
      - {op: replace, path: /spec/maxReplicas, value: 6}
