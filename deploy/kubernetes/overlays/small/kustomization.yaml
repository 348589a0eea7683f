# One pod of each service, one Redis and one PostgreSQL.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bura
images:
  - {name: bura, newName: registry.example.com/bura, newTag: 0.3.0}
resources:
  - ../../base
  - redis.yaml
components:
  - ../../components/postgres # Or managed-postgres.
  - ../../components/backups
  - ../../components/edge
  # - ../../components/proxy-protocol
  - ../../components/monitoring
  - ../../components/autoscaling
  # - ../../components/keda
  # - ../../components/keda-streams
patches:
  - path: use-redis.yaml
    target: {kind: Deployment, name: matchmaker|table}
