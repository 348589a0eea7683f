# Traefik as the one TLS address. Leave it out to serve base/routes.yaml with a proxy of your own.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [traefik.yaml, access.yaml]
configMapGenerator:
  - name: edge
    namespace: bura
    files: [default-certificate.yaml, grpc-web.yaml]
