apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
spec:
  podSelector: {}
  ingress:
    - ports: [{port: 9100}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: prometheus
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: prometheus}
  ingress:
    - ports: [{port: 9090}]
      from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [grafana]}
  egress:
    - ports: [{port: 443}, {port: 6443}] # The Kubernetes API, which no selector can name.
    - ports: [{port: 10250}] # The kubelets.
    - ports: [{port: 9093}] # Alertmanager, wherever it is.
