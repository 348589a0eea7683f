# What one pod of each service is given. docs/figures.md says where the figures come from.
# A service runs one event loop, so more than a core is wasted: add replicas instead. Only the
# coach has a CPU limit, since throttling an event loop delays every player on it.
# Autoscalers aim at 60% of the CPU requested. For a table or a gateway that has to come before the
# pod is full, and leave it room for the streams of one that fails, so each requests half a core.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: table
spec:
  template:
    spec:
      containers:
        - name: bura
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 1Gi}
          env:
            - {name: BURA_MAX_TABLES, value: "3000"} # The component `autoscaling` raises it.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaker
spec:
  template:
    spec:
      containers:
        - name: bura
          resources:
            requests: {cpu: 250m, memory: 192Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: players
spec:
  template:
    spec:
      containers:
        - name: bura
          # Beside its event loop, two threads hash passwords, each with a core and 19 MiB.
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 640Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: coach
spec:
  template:
    spec:
      containers:
        - name: bura
          # It runs as many searches at once as its limit has cores.
          resources:
            requests: {cpu: "1", memory: 320Mi}
            limits: {cpu: "1", memory: 640Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  template:
    spec:
      containers:
        - name: bura
          # The request holds 5,000 streams, and the limit BURA_HTTP_CONNECTIONS sockets of three.
          resources:
            requests: {cpu: 500m, memory: 448Mi}
            limits: {memory: 2Gi}
