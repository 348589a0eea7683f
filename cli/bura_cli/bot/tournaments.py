"""Entering tournaments."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from bura.v1 import game_pb2, tournament_pb2
from bura_cli.bot.commitments import Commitments, is_due
from bura_cli.bot.log import log
from bura_cli.bot.policy import Policy
from bura_cli.failure import Failure
from bura_client import BuraError, Client

_LOOK_SECONDS = 20


class TournamentChoice(NamedTuple):
    public: bool
    codes: list[str]
    partner_code: str


class Tournaments:
    def __init__(
        self, client: Client, commitments: Commitments, policy: Policy, choice: TournamentChoice
    ) -> None:
        self._client, self._commitments = client, commitments
        self._policy, self._choice = policy, choice
        self._named: dict[str, tournament_pb2.Tournament] = {}
        self._refusals: dict[str, str] = {}

    async def look_up_codes(self) -> None:
        for code in self._choice.codes:
            try:
                self._named[code] = (await self._client.tournament(code, page_size=1)).tournament
            except BuraError as error:
                raise Failure(f"--tournament {code}: {error}") from None
            if _has_pairs(self._named[code]) and not self._choice.partner_code:
                raise Failure(f"--tournament {code} is for pairs: give both bots one --partner.")

    async def keep_entering(self) -> None:
        """Entering again ends a pause, such as the one after a missed match."""
        while True:
            for code, tournament in list(self._named.items()):
                await self._enter(code, tournament)
            if self._choice.public:
                try:
                    await self._enter_public()
                except BuraError as error:
                    log(f"Could not list the tournaments. {error}")
            await asyncio.sleep(_LOOK_SECONDS)

    async def withdraw(self) -> None:
        """Or the next opponent would wait for a bot that has gone."""
        for each in self._commitments.entries():
            with suppress(BuraError):
                await self._client.pause_entry(each.tournament.id)

    async def _enter_public(self) -> None:
        """They get half the tables at most, so that the bot can still be challenged."""
        listed = [each async for each in self._client.tournaments(page_size=100)]
        known = {each.id for each in (*listed, *self._named.values())}
        self._refusals = {key: reason for key, reason in self._refusals.items() if key in known}
        room = min(
            self._policy.tables - len(self._commitments.taken()),
            max(1, self._policy.tables // 2) - len(self._commitments.due_entries()),
        )
        for tournament in filter(self._suits, listed):
            if room > 0:
                room -= await self._enter(tournament.code, tournament)

    def _suits(self, tournament: tournament_pb2.Tournament) -> bool:
        return (
            is_due(tournament)
            and all(tournament.id != each.id for each in self._named.values())
            and self._policy.admits_tournament(tournament.options)
            and (bool(self._choice.partner_code) or not _has_pairs(tournament))
        )

    async def _enter(self, code: str, tournament: tournament_pb2.Tournament) -> bool:
        if any(each.tournament.id == tournament.id for each in self._commitments.entries()):
            return False
        name, partner_code = tournament.options.name, self._choice.partner_code
        try:
            await self._client.join_tournament(
                code, partner_code=partner_code * _has_pairs(tournament)
            )
        except BuraError as error:
            if self._refusals.get(tournament.id) != error.reason:
                log(f"Could not enter the tournament {name}. {error}")
            self._refusals[tournament.id] = error.reason
            if error.reason == "TOURNAMENT_CLOSED":
                self._named.pop(code, None)
            return False
        log(f"Entered the tournament {name}.")
        return True


def _has_pairs(tournament: tournament_pb2.Tournament) -> bool:
    return tournament.options.rules.variant == game_pb2.VARIANT_TWO_VS_TWO
