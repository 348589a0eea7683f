global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: [] # Your Alertmanager, such as alertmanager.monitoring:9093.
scrape_configs:
  # The rules and the dashboard rely on two labels: job="bura", and service.
  - job_name: bura
    kubernetes_sd_configs:
      - role: pod
        namespaces: {own_namespace: true}
        selectors:
          - {role: pod, label: app.kubernetes.io/component=service}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep}
      - {source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name], target_label: service}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: instance}
