apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: copy-settings
replacements:
  - source: {kind: Deployment, name: matchmaker, fieldPath: spec.template.spec.containers.0.env}
    targets:
      - select: {kind: CronJob, name: backup}
        fieldPaths: [spec.jobTemplate.spec.template.spec.containers.0.env]
        options: {create: true}
  - source: {kind: Deployment, name: matchmaker, fieldPath: spec.template.spec.containers.0.envFrom}
    targets:
      - select: {kind: CronJob, name: backup}
        fieldPaths: [spec.jobTemplate.spec.template.spec.containers.0.envFrom]
        options: {create: true}
  - source: {kind: Deployment, name: matchmaker, fieldPath: spec.template.spec.containers.0.volumeMounts}
    targets:
      - select: {kind: CronJob, name: backup}
        fieldPaths: [spec.jobTemplate.spec.template.spec.containers.0.volumeMounts]
        options: {create: true}
  - source: {kind: Deployment, name: matchmaker, fieldPath: spec.template.spec.volumes}
    targets:
      - select: {kind: CronJob, name: backup}
        fieldPaths: [spec.jobTemplate.spec.template.spec.volumes]
        options: {create: true}
---
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: add-volume
target: {kind: CronJob, name: backup}
patch: |
  - op: add
    path: /spec/jobTemplate/spec/template/spec/volumes/-
    value: {name: backups, persistentVolumeClaim: {claimName: backups}}
  - op: add
    path: /spec/jobTemplate/spec/template/spec/containers/0/volumeMounts/-
    value: {name: backups, mountPath: /backups}
