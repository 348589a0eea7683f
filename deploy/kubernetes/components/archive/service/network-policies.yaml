apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: archive
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: archive}
  ingress:
    - ports: [{port: 50054}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [edge, matchmaker, table, coach]
  egress:
    # Webhooks. Put your receivers' ports here, and narrow it with `to: [{ipBlock: {cidr: ...}}]`.
    - ports: [{port: 443}]
