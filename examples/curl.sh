#!/usr/bin/env bash
# Plays a match over HTTP with curl and jq, and prints its record: curl.sh [URL]
set -euo pipefail
api="${1:-http://localhost:8080}/api/bura.v1"
token=""

call() {
  curl -sS --fail-with-body "$api.$1" -d "$2" \
    -H "content-type: application/json" -H "authorization: Bearer $token"
}

token=$(call AccountService/SignInAsGuest '{"name": "Nino"}' | jq -r .credentials.accessToken)
table=$(call MatchmakerService/PlayComputer \
  '{"rules": {"variant": "VARIANT_THREE_CARD", "target": 7}, "requestId": "table-1"}' |
  jq -r .seating.tableId)

# Opening a stream takes the seat. Each message on one is led by a zero and its length in 4 bytes.
subscription="{\"subscription\": {\"tableId\": \"$table\"}}"
printf "\0\0\0\0\x$(printf %02x ${#subscription})%s" "$subscription" |
  curl -sSN "$api.TableService/WatchTable" --data-binary @- -o /dev/null \
    -H "content-type: application/connect+json" -H "authorization: Bearer $token" &

# A shell cannot easily read those frames, so this asks for the view instead.
while true; do
  view=$(call TableService/GetTable "{\"tableId\": \"$table\"}" | jq -c .snapshot.view)
  if jq -e .matchResult <<<"$view" >/dev/null; then break; fi
  move=$(jq -c --arg table "$table" 'select(.legalMoves) | {tableId: $table, move: .legalMoves[0],
    expectedPosition: .position, requestId: "move-\(.position.version)"}' <<<"$view")
  if [[ $move ]]; then call TableService/MakeMove "$move" >/dev/null; else sleep 0.1; fi
done

wait
call TableService/GetRecord "{\"tableId\": \"$table\"}" | jq -r .recordJson
