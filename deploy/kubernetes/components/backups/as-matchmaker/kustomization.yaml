# Gives the backup the matchmaker's settings, so that it reaches the same Redis and archive. As a
# transformer it runs after the overlay's patches, which a component cannot.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [transformers.yaml]
