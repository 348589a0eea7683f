# For a load balancer that proxies TCP, and says by the PROXY protocol whom each connection is from.
# Put its own addresses here: whoever is listed can claim to be anyone. It comes after `edge`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: edge}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --entrypoints.public.proxyprotocol.trustedips=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --entrypoints.plain.proxyprotocol.trustedips=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
