#!/usr/bin/env bash
# Makes one move over gRPC with grpcurl and jq, resigns, and prints the record: grpcurl.sh [HOST:PORT]
set -euo pipefail
server="${1:-localhost:50051}"
token=""

call() {
  grpcurl -plaintext -H "authorization: Bearer $token" -d "$2" "$server" "bura.v1.$1"
}

token=$(call AccountService/SignInAsGuest '{"name": "Nino"}' | jq -r .credentials.accessToken)
table=$(call MatchmakerService/PlayComputer '{"rules": {"variant": "VARIANT_FIVE_CARD"}}' |
  jq -r .seating.tableId)

# The stream takes the seat, and ends with the match.
call TableService/WatchTable "{\"subscription\": {\"tableId\": \"$table\"}}" |
  jq -c --unbuffered --arg table "$table" '.update | (.snapshot // .event).view |
    select(.legalMoves) | {tableId: $table, move: .legalMoves[0],
    expectedPosition: .position, requestId: "move-\(.position.version)"}' | {
  read -r move
  call TableService/MakeMove "$move" >&2
  call TableService/Resign "{\"tableId\": \"$table\"}" >&2
  cat >/dev/null
}

call TableService/GetRecord "{\"tableId\": \"$table\"}" | jq -r .recordJson
