# One pod of each service, and one Redis on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bura
images:
  - {name: bura, newName: registry.example.com/bura, newTag: 0.1.0}
resources:
  - ../../base
  - redis.yaml
components:
  - ../../components/edge
  - ../../components/monitoring
  # - ../../components/keda
patches:
  - path: use-redis.yaml
    target: {kind: Deployment, name: matchmaker|table}
