# A backup each night, to a volume. The overlay must also list as-matchmaker/ as a transformer.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [backup.yaml]
