apiVersion: apps/v1
kind: Deployment
metadata:
  name: site-folder
spec:
  template:
    spec:
      containers:
        - name: bura
          volumeMounts:
            - {name: site, mountPath: /site, readOnly: true}
      volumes:
        - {name: site, configMap: {name: bura-site}}
