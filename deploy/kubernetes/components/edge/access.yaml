apiVersion: v1
kind: ServiceAccount
metadata:
  name: edge
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: edge
rules:
  - {apiGroups: [""], resources: [services, secrets], verbs: [get, list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: edge
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: edge}
subjects:
  - {kind: ServiceAccount, name: edge, namespace: bura}
