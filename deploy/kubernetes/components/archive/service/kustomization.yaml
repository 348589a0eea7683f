apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bura
resources:
  - archive.yaml
  - network-policies.yaml
components:
  - ../../service-pods
