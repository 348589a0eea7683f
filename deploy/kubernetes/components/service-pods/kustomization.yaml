# What the pods of Bura's services have in common. The base and the archive both use it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: every-service.yaml
    target: {kind: Deployment}
  - path: grpc-services.yaml
    target: {kind: Deployment, name: matchmaker|table|coach|archive}
