apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: reach-postgres
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: players}
  policyTypes: [Egress]
  egress:
    # Put your database's port here, and narrow it with `to: [{ipBlock: {cidr: ...}}]`.
    - ports: [{port: 5432}]
