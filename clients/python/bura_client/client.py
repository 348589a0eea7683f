"""Signing in, finding a table, and asking the coach."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import grpc

from bura.v1 import (
    account_pb2,
    coach_pb2,
    coach_pb2_grpc,
    game_pb2,
    matchmaker_pb2,
    matchmaker_pb2_grpc,
    table_pb2,
    table_pb2_grpc,
)
from bura_client.errors import BuraError, Unavailable, unreachable
from bura_client.link import Link, Request, Response
from bura_client.notation import parse_cards, parse_level, parse_variant
from bura_client.table import Table

DEFAULT_SERVER = "localhost:50051"

Method = grpc.aio.UnaryUnaryMultiCallable

_COACH_PATIENCE_SECONDS = 0.3


@asynccontextmanager
async def connect(
    server: str = DEFAULT_SERVER,
    *,
    table_server: str | None = None,
    coach_server: str | None = None,
    tls: bool | grpc.ChannelCredentials = False,
    patience: float = 300,
) -> AsyncIterator["Client"]:
    """`table_server` and `coach_server` are for services with no proxy in front of them.

    Calls and streams are retried for up to `patience` seconds before they raise `Unavailable`.
    """
    credentials = grpc.ssl_channel_credentials() if tls is True else tls or None
    client = Client(
        Link([server, table_server or server, coach_server or server], credentials, patience)
    )
    try:
        yield client
    finally:
        await client.close()


class Client:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._matchmaker = matchmaker_pb2_grpc.MatchmakerServiceStub(link.matchmaker.channel)
        self._table = table_pb2_grpc.TableServiceStub(link.table.channel)
        self._coach = coach_pb2_grpc.CoachServiceStub(link.coach.channel)
        self._tables: set[Table] = set()

    @property
    def credentials(self) -> account_pb2.Credentials:
        """Keep its `refresh_token`, to come back with `sign_in_with_token`."""
        if self._link.credentials is None:
            raise BuraError("TOKEN_MISSING", "Sign in first.", grpc.StatusCode.UNAUTHENTICATED)
        return self._link.credentials

    async def sign_in_as_guest(self, name: str = "") -> account_pb2.Account:
        request = account_pb2.SignInAsGuestRequest(name=name)
        response = await self._ask_matchmaker(self._link.accounts.SignInAsGuest, request)
        return self._link.adopt(response.credentials)

    async def sign_in_with_token(self, refresh_token: str) -> account_pb2.Account:
        return await self._link.refresh(refresh_token)

    async def play_computer(
        self,
        variant: str = "three-card",
        *,
        target: int = 11,
        sukhoi: bool = False,
        raises: bool = True,
        level: str = "normal",
        pace: float = 0,
        clock: tuple[float, float] | None = None,
    ) -> Table:
        """`pace` is the computer's seconds a move; `clock` is seconds a turn and in reserve."""
        request = matchmaker_pb2.PlayComputerRequest(
            rules=_rules(variant, target, sukhoi, raises),
            clock=_clock(clock),
            computer_pace_ms=round(pace * 1000),
            computer_level=parse_level(level),
            request_id=secrets.token_urlsafe(12),
        )
        response = await self._ask_matchmaker(self._matchmaker.PlayComputer, request)
        return await self.join(response.seating.table_id)

    async def find_match(
        self,
        variant: str = "three-card",
        *,
        target: int = 11,
        sukhoi: bool = False,
        raises: bool = True,
        clock: tuple[float, float] | None = None,
        on_waiting: Callable[[matchmaker_pb2.Waiting], object] = lambda waiting: None,
    ) -> Table:
        """Waits in the queue. Cancel it to leave."""
        request = matchmaker_pb2.FindMatchRequest(
            rules=_rules(variant, target, sukhoi, raises),
            clock=_clock(clock),
            request_id=secrets.token_urlsafe(12),
        )
        backoff = self._link.backoff()
        while True:
            stream = self._matchmaker.FindMatch(request, metadata=self._link.metadata)
            try:
                while response := await self._link.read(self._link.matchmaker, stream):
                    backoff.reset()
                    if response.HasField("seating"):
                        break
                    on_waiting(response.waiting)
                else:
                    raise unreachable("The search ended with no table.")
            except BuraError as error:
                await self._link.recover_from(error, backoff)
            else:
                return await self.join(response.seating.table_id)
            finally:
                stream.cancel()

    async def join(self, table_id: str, *, client_seed: bytes | None = None) -> Table:
        """Takes, or returns to, this account's seat. The seed is random unless one is given."""
        table = Table(self._link, table_id, client_seed)
        self._tables.add(table)
        table.follower.add_done_callback(lambda _: self._tables.discard(table))
        return await table.opened()

    async def live_tables(self) -> list[matchmaker_pb2.Seating]:
        request = matchmaker_pb2.ListLiveTablesRequest()
        return list((await self._ask_matchmaker(self._matchmaker.ListLiveTables, request)).seatings)

    async def standings(self) -> list[matchmaker_pb2.Standing]:
        request = matchmaker_pb2.GetStandingsRequest()
        return list((await self._ask_matchmaker(self._matchmaker.GetStandings, request)).standings)

    async def get_record(self, table_id: str) -> dict[str, Any]:
        request = table_pb2.GetRecordRequest(table_id=table_id)
        response = await self._link.call(self._link.table, self._table.GetRecord, request)
        return dict(json.loads(response.record_json))

    async def advise(self, view: game_pb2.View, *, timeout: float = 3) -> coach_pb2.Advice:
        """Raises `Unavailable` soon, rather than wait for a coach that is slow, full or gone."""
        request = coach_pb2.AdviseRequest(view=view)
        return (await self._ask_coach(self._coach.Advise, request, timeout)).advice

    async def review(
        self, record: dict[str, Any], *, timeout: float = 120
    ) -> coach_pb2.ReviewMatchResponse:
        request = coach_pb2.ReviewMatchRequest(record_json=json.dumps(record))
        return await self._ask_coach(self._coach.ReviewMatch, request, timeout)

    async def odds(
        self, variant: str, *, hand: str = "", trump: str = "", lead: str = ""
    ) -> coach_pb2.GetOddsResponse:
        request = coach_pb2.GetOddsRequest(
            variant=parse_variant(variant),
            hand=parse_cards(hand),
            trump_card=next(iter(parse_cards(trump)), None),
            lead=parse_cards(lead),
        )
        return await self._ask_coach(self._coach.GetOdds, request, 3)

    async def close(self) -> None:
        await asyncio.gather(*(table.close() for table in list(self._tables)))
        await self._link.close()

    async def _ask_matchmaker(
        self, method: Method[Request, Response], request: Request
    ) -> Response:
        return await self._link.call(self._link.matchmaker, method, request)

    async def _ask_coach(
        self, method: Method[Request, Response], request: Request, timeout: float
    ) -> Response:
        try:
            return await self._link.call(
                self._link.coach, method, request, timeout, _COACH_PATIENCE_SECONDS
            )
        except BuraError as error:
            if isinstance(error, Unavailable) or error.reason == "COACH_FULL":
                sentence = "The coach is unavailable just now."
                raise Unavailable(error.reason, sentence, error.code, error.retry_after) from error
            raise


def _rules(variant: str, target: int, sukhoi: bool, raises: bool) -> game_pb2.Rules:
    return game_pb2.Rules(
        variant=parse_variant(variant), target=target, sukhoi=sukhoi, no_raises=not raises
    )


def _clock(clock: tuple[float, float] | None) -> game_pb2.Clock | None:
    return (
        game_pb2.Clock(turn_ms=round(clock[0] * 1000), reserve_ms=round(clock[1] * 1000))
        if clock
        else None
    )
