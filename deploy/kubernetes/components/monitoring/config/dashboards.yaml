apiVersion: 1
providers:
  - {name: Bura, type: file, options: {path: /etc/bura}}
