# A backup each night, to a volume. It goes through the players service.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [backup.yaml, volume.yaml]
