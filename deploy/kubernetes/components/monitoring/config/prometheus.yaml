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

  - job_name: edge
    kubernetes_sd_configs:
      - role: pod
        namespaces: {own_namespace: true}
        selectors:
          - {role: pod, label: app.kubernetes.io/name=edge}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: instance}

  # Only the kubelets know how full a volume is. Their certificates are often self-signed.
  - job_name: volumes
    scrape_interval: 1m
    scheme: https
    tls_config: {insecure_skip_verify: true}
    authorization: {credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token}
    kubernetes_sd_configs:
      - role: node
    metric_relabel_configs:
      - {source_labels: [__name__, namespace], regex: "kubelet_volume_stats_.*_bytes;bura", action: keep}
