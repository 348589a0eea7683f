# The archive service, which keeps finished matches in SQL. Follow it with the component `postgres`
# or `managed-postgres`. Without it, Redis keeps each match for BURA_RECORD_DAYS.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - service
configMapGenerator:
  - name: bura-settings
    behavior: merge
    literals: ["BURA_ARCHIVE_ADDRESS=archive:50054"]
patches:
  - target: {kind: Ingress, name: bura}
    patch: |
      - op: add
        path: /spec/rules/0/http/paths/0
        value:
          path: /bura.v1.ArchiveAdminService/
          pathType: Prefix
          backend: {service: {name: archive, port: {name: grpc}}}
