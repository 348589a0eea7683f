#!/usr/bin/env bash
# Makes one move over gRPC with grpcurl and jq, resigns, and prints the record: grpcurl.sh [HOST:PORT]
set -euo pipefail
server="${1:-localhost:50051}"
token=""

call() {
  grpcurl -plaintext -H "authorization: Bearer $token" -d "$2" "$server" "bura.v1.$1"
}

token=$(call AccountService/SignInAsGuest '{"name": "Nino"}' | jq -r .credentials.access_token)
table=$(call MatchmakerService/PlayComputer '{"rules": {"variant": "VARIANT_FIVE_CARD"}}' |
  jq -r .seating.table_id)

# The stream takes the seat, and ends with the match.
call TableService/WatchTable "{\"subscription\": {\"table_id\": \"$table\"}}" |
  jq -c --unbuffered --arg table "$table" '.update | (.snapshot // .event).view |
    select(.legal_moves) | {table_id: $table, move: .legal_moves[0],
    expected_position: .position, request_id: "move-\(.position.version)"}' | {
  read -r move
  call TableService/MakeMove "$move" >&2
  call TableService/Resign "{\"table_id\": \"$table\"}" >&2
  cat >/dev/null
}

call TableService/GetRecord "{\"table_id\": \"$table\"}" | jq -r .record_json
