# The public API, by gRPC service name. No route leads to a bura.internal service: a call to one
# falls through to the gateway, which refuses it.
http:
  routers:
    matchmaker:
      rule: PathRegexp(`^/bura\.v1\.(Invitation|Lobby|Matchmaker|Tournament|TournamentAdmin)Service/`)
      service: matchmaker
      tls: {}
    table:
      rule: PathRegexp(`^/bura\.v1\.(Table|TableAdmin)Service/`)
      service: table
      tls: {}
    players:
      rule: PathRegexp(`^/bura\.v1\.(Account|Admin|ArchiveAdmin|Standings)Service/`)
      service: players
      tls: {}
    coach:
      rule: PathRegexp(`^/bura\.v1\.(Coach|Lesson|Progress|Puzzle|Replay)Service/`)
      service: coach
      tls: {}
    # Some gRPC-Web clients cannot put /api before a call's path, which is then the same as in gRPC.
    grpc-web:
      rule: HeaderRegexp(`Content-Type`, `(?i)^application/grpc-web`) || Method(`OPTIONS`)
      priority: 1000
      service: gateway
      tls: {}
    gateway:
      rule: PathPrefix(`/`)
      service: gateway
      tls: {}
  services:
    matchmaker: {loadBalancer: {servers: [{url: "h2c://matchmaker:50051"}]}}
    table: {loadBalancer: {servers: [{url: "h2c://table:50052"}]}}
    players: {loadBalancer: {servers: [{url: "h2c://players:50054"}]}}
    coach: {loadBalancer: {servers: [{url: "h2c://coach:50053"}]}}
    gateway: {loadBalancer: {servers: [{url: "http://gateway:8080"}]}}
tls:
  stores:
    default:
      defaultCertificate: {certFile: /etc/bura/tls.crt, keyFile: /etc/bura/tls.key}
