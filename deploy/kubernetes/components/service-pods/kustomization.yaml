# What the pods of Bura's services have in common.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: every-service.yaml
    target: {kind: Deployment}
  - path: grpc-services.yaml
    target: {kind: Deployment, name: players|matchmaker|table|coach}
  - path: site-folder.yaml
    target: {kind: Deployment, name: gateway|coach}
