# The five services. An overlay adds Redis, PostgreSQL, the edge proxy and monitoring.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bura
resources:
  - namespace.yaml
  - players.yaml
  - matchmaker.yaml
  - table.yaml
  - coach.yaml
  - coach-autoscaler.yaml
  - gateway.yaml
  - routes.yaml
  - network-policies.yaml
configMapGenerator:
  - name: bura-settings
    envs: [settings.env]
  # An overlay replaces it with a site folder: see docs/hosting/branding.md.
  - name: bura-site
    literals: ["site.toml=# Bura as it comes."]
components:
  - ../components/service-pods
patches:
  - path: sizes.yaml
