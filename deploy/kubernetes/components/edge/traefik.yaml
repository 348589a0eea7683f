apiVersion: apps/v1
kind: Deployment
metadata:
  name: edge
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  # Traefik answers its probe before it has read the routes.
  minReadySeconds: 5
  selector:
    matchLabels: {app.kubernetes.io/name: edge}
  template:
    metadata:
      labels: {app.kubernetes.io/name: edge}
    spec:
      serviceAccountName: edge
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: edge}}
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: edge}}
      containers:
        - name: traefik
          image: traefik:v3.7
          command: [traefik]
          args:
            - --entrypoints.public.address=[$(POD_IP)]:8443
            - --entrypoints.public.asdefault=true
            # The default ends every Play stream after 60 seconds, however busy it is.
            - --entrypoints.public.transport.respondingtimeouts.readtimeout=0
            - --entrypoints.public.transport.lifecycle.requestacceptgracetimeout=5s
            - --entrypoints.public.transport.lifecycle.gracetimeout=5s
            - --entrypoints.plain.address=[$(POD_IP)]:8000
            - --entrypoints.plain.asdefault=true
            - --entrypoints.plain.http.redirections.entrypoint.to=:443
            # The lowest, so that cert-manager's route for an HTTP-01 challenge comes first.
            - --entrypoints.plain.http.redirections.entrypoint.priority=1
            - --entrypoints.plain.transport.lifecycle.requestacceptgracetimeout=5s
            - --entrypoints.metrics.address=[$(POD_IP)]:9100
            - --metrics.prometheus.entrypoint=metrics
            - --entrypoints.probes.address=[$(POD_IP)]:8081
            - --ping.entrypoint=probes
            - --providers.kubernetesingress.namespaces=$(NAMESPACE)
            - --providers.kubernetesingress.ingressclass=bura
            - --providers.kubernetesingress.disableclusterscoperesources=true
            # A service with no ready pod then answers UNAVAILABLE, which clients retry.
            - --providers.kubernetesingress.allowemptyservices=true
            - --providers.file.directory=/etc/edge
            - --providers.providersthrottleduration=500ms
            - --global.checknewversion=false
            - --log.format=json
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: public, containerPort: 8443}
            - {name: plain, containerPort: 8000}
            - {name: metrics, containerPort: 9100}
            - {name: probes, containerPort: 8081}
          readinessProbe:
            httpGet: {port: probes, path: /ping}
            initialDelaySeconds: 3
            periodSeconds: 2
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 576Mi} # For 5,000 sockets.
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: certificate, mountPath: /etc/edge}
      volumes:
        # One volume for both, since Traefik reads the certificate again only when its folder changes.
        - name: certificate
          projected:
            sources:
              - configMap: {name: edge}
              - secret: {name: bura-tls, optional: true} # cert-manager needs the edge to make it.
---
apiVersion: v1
kind: Service
metadata:
  name: edge
spec:
  type: LoadBalancer
  # Keeps each player's own address, by which sign-ups and sign-ins are limited.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: edge}
  ports:
    - {name: public, port: 443, targetPort: public}
    - {name: plain, port: 80, targetPort: plain}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: edge
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: edge
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: edge}
  ingress:
    - ports: [{port: 8443}, {port: 8000}]
  egress:
    - ports: [{port: 443}, {port: 6443}] # The Kubernetes API, which no selector can name.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: acme-solver
spec:
  podSelector:
    matchLabels: {acme.cert-manager.io/http01-solver: "true"}
  ingress:
    - ports: [{port: 8089}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: edge}
