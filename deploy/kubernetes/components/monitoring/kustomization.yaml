# Prometheus with the alert rules, and Grafana with the dashboard. Compose uses config/ too.
# The rules need the labels job="bura" and `service` on the services, and job="edge" on Traefik.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [prometheus.yaml, access.yaml, grafana.yaml, network-policies.yaml]
configMapGenerator:
  - name: prometheus
    namespace: bura
    files: [config/prometheus.yaml, config/alerts.yaml]
  - name: grafana
    namespace: bura
    files: [config/dashboard.json, config/dashboards.yaml, config/datasources.yaml]
