"""Players' names. A tournament stores only ids, so that a name has one place to be erased from.

Redis has a copy for those in unfinished tournaments, for when the players service is away.
"""

import json
import time
from collections.abc import Iterable, Mapping
from itertools import islice

from bura.v1 import account_pb2, table_pb2
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.keys import TOURNAMENT_SCRIPT_KEYS
from bura_matchmaker.players import Players
from bura_serving.calls.text import ERASED_NAME
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused

_NAMES = Script(__file__, "../prelude", "entries", "names", when_full=True)
_TRUSTED_SECONDS = 2
_MOST_REMEMBERED = 50_000
_ERASED = account_pb2.Account(name=ERASED_NAME)


class Names:
    def __init__(self, redis: Redis, players: Players) -> None:
        self._redis = redis
        self._players = players
        self._known: dict[str, account_pb2.Account] = {}
        self._known_until = 0.0
        self._listed_makers: dict[str, bool] = {}
        """Whose tournaments are listed, as last known. It serves while players is away."""

    def expire(self) -> None:
        self._known_until = 0.0

    async def keep(self, names: Mapping[str, str]) -> None:
        """Copies to Redis those whose accounts made or entered an unfinished tournament."""
        if names:
            await self._redis.run(_NAMES, TOURNAMENT_SCRIPT_KEYS, "keep", json.dumps(names))

    async def kept(self, account_ids: list[str]) -> dict[str, str]:
        found = await self._redis.run(_NAMES, TOURNAMENT_SCRIPT_KEYS, "read", *account_ids)
        return {each: name.decode() for each, name in zip(account_ids, found, strict=True) if name}

    async def erase(self, account_id: str) -> None:
        await self._redis.run(_NAMES, TOURNAMENT_SCRIPT_KEYS, "erase", account_id, durable=True)
        self.expire()

    async def fill(
        self, tournaments: Iterable[api.Tournament], entries: Iterable[api.TournamentEntry] = ()
    ) -> None:
        """It also marks those that the public list leaves out."""
        tournaments = list(tournaments)
        players: list[table_pb2.Player] = [each for entry in entries for each in entry.players]
        for tournament in tournaments:
            players += [tournament.maker, *tournament.winners]
        if time.monotonic() >= self._known_until:
            self._known, self._known_until = {}, time.monotonic() + _TRUSTED_SECONDS
        known, players = self._known, [each for each in players if each.account_id]
        known |= await self._look_up(list({each.account_id for each in players} - known.keys()))
        for player in players:
            player.name = known[player.account_id].name
            player.kind = known[player.account_id].kind or player.kind
        for each in (each for each in tournaments if each.options.public and each.maker.account_id):
            each.unlisted = not self._listed_makers.get(each.maker.account_id)

    async def _look_up(self, account_ids: list[str]) -> dict[str, account_pb2.Account]:
        try:
            found = await self._players.get_all(account_ids, with_conduct=True)
        except Refused:
            names = await self.kept(account_ids)
            return {each: account_pb2.Account(name=names.get(each, "")) for each in account_ids}
        for each in account_ids:
            self._listed_makers.pop(each, None)
        listed = (each.id for each in found.values() if each.conduct.settled and each.ban is None)
        self._listed_makers |= dict.fromkeys(listed, True)
        for oldest in list(
            islice(self._listed_makers, max(0, len(self._listed_makers) - _MOST_REMEMBERED))
        ):
            del self._listed_makers[oldest]
        return {
            each: found[each].as_message() if each in found else _ERASED for each in account_ids
        }
