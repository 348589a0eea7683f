# One PostgreSQL on a volume, for the players service. Seated players play on while it restarts.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - postgres.yaml
configMapGenerator:
  - name: postgres-scripts
    files: [start-postgres.sh]
patches:
  - path: use-postgres.yaml
    target: {kind: Deployment, name: players}
