"""Players' names, which no tournament stores. So a deleted account's name is in none of them."""

import time
from collections.abc import Iterable

from bura.v1 import account_pb2, table_pb2
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.players import Players
from bura_serving.calls.text import ERASED_NAME

_TRUSTED_SECONDS = 2


class Names:
    def __init__(self, players: Players) -> None:
        self._players = players
        self._known: dict[str, account_pb2.Account] = {}
        self._known_until = 0.0

    def expire(self) -> None:
        self._known_until = 0.0

    async def fill(
        self, tournaments: Iterable[api.Tournament], entries: Iterable[api.TournamentEntry] = ()
    ) -> None:
        players: list[table_pb2.Player] = [each for entry in entries for each in entry.players]
        for tournament in tournaments:
            players += [tournament.maker, *tournament.winners]
        if time.monotonic() >= self._known_until:
            self._known, self._known_until = {}, time.monotonic() + _TRUSTED_SECONDS
        known, players = self._known, [each for each in players if each.account_id]
        unknown = list({each.account_id for each in players} - known.keys())
        accounts = await self._players.get_all(unknown)
        for account_id in unknown:
            account, erased = accounts.get(account_id), account_pb2.Account(name=ERASED_NAME)
            known[account_id] = account.as_message() if account else erased
        for player in players:
            player.name = known[player.account_id].name
            player.kind = known[player.account_id].kind or player.kind
