# Two pods of each service, on a Redis that someone else runs. The secret bura-redis says where.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bura
images:
  - {name: bura, newName: registry.example.com/bura, newTag: 0.3.0}
resources:
  - ../../base
  - reach-redis.yaml
components:
  - ../../components/postgres # Or managed-postgres.
  - ../../components/backups
  - ../../components/edge
  # - ../../components/proxy-protocol
  - ../../components/monitoring
  - ../../components/autoscaling
  - ../../components/production
  # - ../../components/keda
  # - ../../components/keda-streams
patches:
  - path: use-redis.yaml
    target: {kind: Deployment, name: matchmaker|table}
