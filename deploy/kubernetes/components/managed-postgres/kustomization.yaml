# The players service on a PostgreSQL that someone else runs. The secret bura-postgres says where.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - reach-postgres.yaml
patches:
  - path: use-postgres.yaml
    target: {kind: Deployment, name: players}
