# The public API, by gRPC service name. No route leads to a bura.internal service: a call to one
# falls through to the gateway, which refuses it.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: bura
  annotations:
    # An IngressClass would need rights over the whole cluster, and any other Traefik would obey it.
    kubernetes.io/ingress.class: bura
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  tls:
    - secretName: bura-tls
  rules:
    - http:
        paths:
          - path: /bura.v1.AccountService/
            pathType: Prefix
            backend: {service: {name: players, port: {name: grpc}}}
          - path: /bura.v1.AdminService/
            pathType: Prefix
            backend: {service: {name: players, port: {name: grpc}}}
          - path: /bura.v1.ArchiveAdminService/
            pathType: Prefix
            backend: {service: {name: players, port: {name: grpc}}}
          - path: /bura.v1.StandingsService/
            pathType: Prefix
            backend: {service: {name: players, port: {name: grpc}}}
          - path: /bura.v1.InvitationService/
            pathType: Prefix
            backend: {service: {name: matchmaker, port: {name: grpc}}}
          - path: /bura.v1.LobbyService/
            pathType: Prefix
            backend: {service: {name: matchmaker, port: {name: grpc}}}
          - path: /bura.v1.MatchmakerService/
            pathType: Prefix
            backend: {service: {name: matchmaker, port: {name: grpc}}}
          - path: /bura.v1.TournamentService/
            pathType: Prefix
            backend: {service: {name: matchmaker, port: {name: grpc}}}
          - path: /bura.v1.TournamentAdminService/
            pathType: Prefix
            backend: {service: {name: matchmaker, port: {name: grpc}}}
          - path: /bura.v1.TableService/
            pathType: Prefix
            backend: {service: {name: table, port: {name: grpc}}}
          - path: /bura.v1.TableAdminService/
            pathType: Prefix
            backend: {service: {name: table, port: {name: grpc}}}
          - path: /bura.v1.CoachService/
            pathType: Prefix
            backend: {service: {name: coach, port: {name: grpc}}}
          - path: /bura.v1.LessonService/
            pathType: Prefix
            backend: {service: {name: coach, port: {name: grpc}}}
          - path: /bura.v1.ProgressService/
            pathType: Prefix
            backend: {service: {name: coach, port: {name: grpc}}}
          - path: /bura.v1.PuzzleService/
            pathType: Prefix
            backend: {service: {name: coach, port: {name: grpc}}}
          - path: /bura.v1.ReplayService/
            pathType: Prefix
            backend: {service: {name: coach, port: {name: grpc}}}
          # The web table, and the HTTP API and its WebSocket under /api/.
          - path: /
            pathType: Prefix
            backend: {service: {name: gateway, port: {name: http}}}
