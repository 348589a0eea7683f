# Scales the tables, the gateways and the players service on their CPU. List it before `production`,
# and set no `replicas` for them. It is not in the base, so that an overlay which does set them keeps
# its counts.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [autoscalers.yaml]
patches:
  # So that `production` leaves their counts alone.
  - target: {kind: Deployment, name: players|table|gateway}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: autoscaled
        labels: {bura-autoscaled: "true"}
  # A table counts on each replica that holds one of its seats. Under the base's limit, replicas
  # could be full before their CPU called for another.
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: table, namespace: bura}
      spec:
        template:
          spec:
            containers:
              - name: bura
                env:
                  - {name: BURA_MAX_TABLES, value: "5000"}
