apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: reach-redis
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [matchmaker, table]}
  policyTypes: [Egress]
  egress:
    # Put your Redis's port here, and narrow it with `to: [{ipBlock: {cidr: ...}}]`.
    - ports: [{port: 6378}, {port: 6379}, {port: 6380}]
