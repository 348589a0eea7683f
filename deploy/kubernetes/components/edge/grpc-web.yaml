# Some gRPC-Web clients cannot put /api before a call's path, which is then the same as in gRPC. Only
# the content type tells the two apart, and an Ingress cannot route by a header.
http:
  routers:
    grpc-web:
      rule: HeaderRegexp(`Content-Type`, `(?i)^application/grpc-web`) || Method(`OPTIONS`)
      priority: 1000
      service: '{{ env "NAMESPACE" }}-gateway-http@kubernetes'
      tls: {}
