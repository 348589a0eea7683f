# Nothing may reach a pod unless another policy says so, and pods may reach only each other and DNS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{podSelector: {}}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: players
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: players}
  ingress:
    - ports: [{port: 50054}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [edge, gateway, matchmaker, table, coach]
  egress:
    # OpenID Connect providers and webhooks. Add your receivers' ports here.
    - ports: [{port: 443}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchmaker
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: matchmaker}
  ingress:
    - ports: [{port: 50051}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [edge, gateway, players, table, coach]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: table
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: table}
  ingress:
    - ports: [{port: 50052}]
      from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [edge, gateway, players, matchmaker, coach]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coach
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: coach}
  ingress:
    - ports: [{port: 50053}]
      from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [edge, gateway, table]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  ingress:
    - ports: [{port: 8080}]
      from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [edge]}
---
# For a Prometheus of your own: kubectl label namespace ITS-NAMESPACE bura-metrics=allowed
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics-from-outside
spec:
  podSelector: {}
  ingress:
    - ports: [{port: 9100}]
      from:
        - namespaceSelector:
            matchLabels: {bura-metrics: allowed}
