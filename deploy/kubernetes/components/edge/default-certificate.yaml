# A caller who dials an IP address sends no name, and would otherwise get Traefik's own certificate.
tls:
  stores:
    default:
      defaultCertificate: {certFile: /etc/edge/tls.crt, keyFile: /etc/edge/tls.key}
