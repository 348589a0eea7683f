# They exist only during an upgrade.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: migration
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: migration}
  policyTypes: [Egress]
  egress: [{}] # A managed store may be on any port.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: stores-from-migration
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [redis, sentinel, postgres]}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: migration}
