"""Connecting, and finding a table."""

import asyncio
import json
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Any

import grpc

from bura.v1 import (
    account_pb2,
    game_pb2,
    invitation_pb2,
    invitation_pb2_grpc,
    lobby_pb2,
    matchmaker_pb2,
    matchmaker_pb2_grpc,
    table_pb2,
    table_pb2_grpc,
)
from bura_client.accounts import AccountCalls
from bura_client.admin import Admin
from bura_client.coaching import CoachCalls
from bura_client.house import House, list_house_rules, with_house
from bura_client.invitation import Invitation
from bura_client.link import Link, routes_to
from bura_client.lobby import LobbyCalls
from bura_client.notation import parse_level, parse_variant, rules_of
from bura_client.standings import StandingsCalls
from bura_client.table import Table
from bura_client.tournaments import TournamentCalls
from bura_client.trainer import Trainer

DEFAULT_SERVER = "localhost:50051"


@asynccontextmanager
async def connect(
    server: str = DEFAULT_SERVER,
    *,
    table_server: str | None = None,
    coach_server: str | None = None,
    players_server: str | None = None,
    tls: bool | grpc.ChannelCredentials = False,
    patience: float = 300,
    own_connection: bool = False,
    archive_server: str | None = None,
) -> AsyncIterator["Client"]:
    """`table_server`, `coach_server` and `players_server` are for services with no proxy in front.

    Calls and streams are retried for up to `patience` seconds before they raise `Unavailable`.
    gRPC shares a connection among one program's clients, unless they ask for an `own_connection`.
    """
    if archive_server:
        raise TypeError("The players service has taken the archive's place: use players_server.")
    credentials = grpc.ssl_channel_credentials() if tls is True else tls or None
    others = {"table": table_server, "coach": coach_server, "players": players_server}
    addresses = {"": server} | {name: address or server for name, address in others.items()}
    routes = routes_to(addresses, credentials, own_connection)
    client = Client(Link(routes, patience))
    try:
        yield client
    finally:
        await client.close()
        for route in routes:
            await route.channel.close()


class Client(AccountCalls, StandingsCalls, LobbyCalls, TournamentCalls, CoachCalls):
    """Times are in seconds: `pace` is the computer's for a move, and `clock` is a turn's and the
    reserve's. `house` holds house rules as a record does: {"molodka": True, "deck": 36}.

    Left as None, `needs_presence`, `allow_claims` and `end_when_rated` are on, and `avoid_bots` is
    on for a person and off for a bot.
    """

    def __init__(self, link: Link) -> None:
        for calls in (AccountCalls, StandingsCalls, LobbyCalls, TournamentCalls, CoachCalls):
            calls.__init__(self, link)
        self._matchmaker = link.matchmaker.stub(matchmaker_pb2_grpc.MatchmakerServiceStub)
        self._invitations = link.matchmaker.stub(invitation_pb2_grpc.InvitationServiceStub)
        self._table = link.table.stub(table_pb2_grpc.TableServiceStub)
        self._tables: set[Table] = set()
        self.trainer = Trainer(link)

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
        public: bool = False,
        house: House | None = None,
    ) -> Table:
        rules = await with_house(self._link, rules_of(variant, target, sukhoi, raises), house)
        request = matchmaker_pb2.PlayComputerRequest(
            rules=rules,
            clock=_clock(clock),
            computer_pace_ms=round(pace * 1000),
            computer_level=parse_level(level),
            public=public,
            request_id=secrets.token_urlsafe(12),
        )
        response = await self._link.ask(self._matchmaker.PlayComputer, request)
        return await self.join(response.seating.table_id)

    async def play_from(
        self,
        record: dict[str, Any],
        *,
        hand: int = 0,
        moves: int | None = None,
        seat: int = 0,
        level: str = "normal",
        pace: float = 0,
        clock: tuple[float, float] | None = None,
    ) -> Table:
        """A practice table against the computer, after the first `moves` of a record's `hand`.

        By default that is its last hand: as it stands, or from the deal if it is finished.
        """
        request = matchmaker_pb2.PlayComputerRequest(
            start=matchmaker_pb2.RecordPosition(
                record_json=json.dumps(record, separators=(",", ":")),
                hand=hand,
                moves=moves,
                seat=seat,
            ),
            clock=_clock(clock),
            computer_pace_ms=round(pace * 1000),
            computer_level=parse_level(level),
            request_id=secrets.token_urlsafe(12),
        )
        response = await self._link.ask(self._matchmaker.PlayComputer, request)
        return await self.join(response.seating.table_id)

    async def take_back(self, table_id: str, to: game_pb2.View | None = None) -> Table:
        """Forks this account's table against the computer, and cancels it if it is live.

        The fork stands at the earlier view `to`, or else just before the account's latest move.
        """
        request = matchmaker_pb2.TakeBackRequest(
            table_id=table_id, position=to and to.position, request_id=secrets.token_urlsafe(12)
        )
        response = await self._link.ask(self._matchmaker.TakeBack, request)
        return await self.join(response.seating.table_id)

    async def find_match(
        self,
        variant: str = "three-card",
        *,
        target: int = 11,
        sukhoi: bool = False,
        raises: bool = True,
        clock: tuple[float, float] | None = None,
        rated: bool = False,
        partner_code: str = "",
        computer_after: float | None = None,
        level: str = "normal",
        pace: float = 0,
        on_waiting: Callable[[matchmaker_pb2.Waiting], object] = lambda waiting: None,
        house: House | None = None,
        avoid_bots: bool | None = None,
        end_when_rated: bool | None = None,
    ) -> Table:
        """Waits in the queue. Cancel it to leave. Two who give one `partner_code` are partners."""
        rules = await with_house(self._link, rules_of(variant, target, sukhoi, raises), house)
        request = matchmaker_pb2.FindMatchRequest(
            rules=rules,
            clock=_clock(clock),
            rated=rated,
            partner_code=partner_code,
            computer_after_ms=None if computer_after is None else round(computer_after * 1000),
            computer_level=parse_level(level),
            computer_pace_ms=round(pace * 1000),
            avoid_bots=avoid_bots,
            end_when_rated=end_when_rated,
        )
        return await self._search(request, on_waiting)

    async def join_open_table(
        self, table: lobby_pb2.OpenTable, *, avoid_bots: bool | None = None
    ) -> Table:
        """Sits down at one of `open_tables()`, and waits for its match to start."""
        if table.code:
            return await (await self.join_invitation(table.code)).table()
        request = matchmaker_pb2.FindMatchRequest(
            rules=table.options.rules,
            clock=table.options.clock,
            rated=table.options.rated,
            opponent_id=table.players[0].player.account_id if table.players else "",
            avoid_bots=avoid_bots,
        )
        return await self._search(request, lambda waiting: None)

    async def invite(
        self,
        variant: str = "three-card",
        *,
        target: int = 11,
        sukhoi: bool = False,
        raises: bool = True,
        clock: tuple[float, float] | None = None,
        rated: bool = False,
        public: bool = False,
        level: str = "normal",
        pace: float = 0,
        start_when_full: bool = True,
        house: House | None = None,
        needs_presence: bool | None = None,
        allow_claims: bool | None = None,
        listed: bool = False,
    ) -> Invitation:
        """Makes a private table. Pass its `code` on or list it, and await its `table()`."""
        rules = await with_house(self._link, rules_of(variant, target, sukhoi, raises), house)
        options = invitation_pb2.TableOptions(
            rules=rules,
            clock=_clock(clock),
            rated=rated,
            public=public,
            computer_level=parse_level(level),
            computer_pace_ms=round(pace * 1000),
            start_when_full=start_when_full,
            needs_presence=needs_presence,
            allow_claims=allow_claims,
            listed=listed,
        )
        request = invitation_pb2.CreateInvitationRequest(
            options=options, request_id=secrets.token_urlsafe(12)
        )
        response = await self._link.ask(self._invitations.CreateInvitation, request)
        return self.invitation(response.invitation)

    async def challenge(
        self,
        account_id: str = "",
        variant: str = "three-card",
        *,
        name: str = "",
        target: int = 11,
        sukhoi: bool = False,
        raises: bool = True,
        clock: tuple[float, float] | None = None,
        rated: bool = False,
        public: bool = False,
        house: House | None = None,
    ) -> Invitation:
        """By id or by `name`. Await its `table()`, which raises if it is declined or expires."""
        rules = await with_house(self._link, rules_of(variant, target, sukhoi, raises), house)
        options = invitation_pb2.TableOptions(
            rules=rules,
            clock=_clock(clock),
            rated=rated,
            public=public,
            start_when_full=True,
        )
        request = invitation_pb2.CreateChallengeRequest(
            options=options, account_id=account_id, name=name, request_id=secrets.token_urlsafe(12)
        )
        response = await self._link.ask(self._invitations.CreateChallenge, request)
        return self.invitation(response.invitation)

    def invitation(self, info: invitation_pb2.Invitation) -> Invitation:
        """For answering one that `watch_account` has shown."""
        return Invitation(self._link, info, self.join)

    async def get_invitation(self, code: str) -> Invitation:
        """Only looks, so that a player can read its rules before they `join()`."""
        invitation = self.invitation(invitation_pb2.Invitation(code=code))
        await invitation.refresh()
        return invitation

    async def join_invitation(
        self, code: str, *, seat: int | None = None, needs_presence: bool | None = None
    ) -> Invitation:
        invitation = self.invitation(invitation_pb2.Invitation(code=code))
        await invitation.join(seat, needs_presence=needs_presence)
        return invitation

    async def rematch(
        self, table_id: str, *, accept: bool = True, needs_presence: bool | None = None
    ) -> Invitation:
        """It starts when all the match's players accept. Without `accept`, this only looks.

        An offer lapses if its maker goes offline, and may be made again if it is declined.
        """
        request = invitation_pb2.OpenRematchRequest(table_id=table_id)
        response = await self._link.ask(self._invitations.OpenRematch, request)
        invitation = self.invitation(response.invitation)
        if accept:
            await invitation.join(needs_presence=needs_presence)
        return invitation

    async def tournament_tables(
        self, code: str, *, partner_code: str = ""
    ) -> AsyncGenerator[Table, None]:
        """Joins a tournament, and takes each seat that it gives, until it is over."""
        wanted, taken = (await self.tournament(code, page_size=1)).tournament.id, set()
        await self.join_tournament(code, partner_code=partner_code)
        async with aclosing(self.watch_account()) as states:
            async for state in states:
                for table in (each.table for each in state.tables):
                    if table.tournament.id == wanted and table.id not in taken:
                        taken.add(table.id)
                        yield await self.join(table.id)
                if all(each.tournament.id != wanted for each in state.tournaments):
                    return

    async def join(self, table_id: str, *, client_seed: bytes | None = None) -> Table:
        """Takes, or returns to, this account's seat. The seed is random unless one is given."""
        return await self._follow(Table(self._link, table_id, client_seed))

    async def watch(self, table_id: str) -> Table:
        """Follows a public table as a spectator."""
        return await self._follow(Table(self._link, table_id, spectate=True))

    async def live_tables(self) -> list[matchmaker_pb2.Seating]:
        request = matchmaker_pb2.ListLiveTablesRequest()
        return list((await self._link.ask(self._matchmaker.ListLiveTables, request)).seatings)

    async def public_tables(
        self,
        *,
        page_size: int = 0,
        variant: str = "",
        rated: bool | None = None,
        without_computer: bool = False,
    ) -> AsyncIterator[matchmaker_pb2.ListedTable]:
        """Newest first, fetching each page as it is reached. The last three are filters."""
        request = matchmaker_pb2.ListPublicTablesRequest(
            page_size=page_size,
            variant=parse_variant(variant) if variant else game_pb2.VARIANT_UNSPECIFIED,
            rated=rated,
            without_computer=without_computer,
        )
        async for page in self._link.pages(
            self._link.matchmaker, self._matchmaker.ListPublicTables, request
        ):
            for table in page.tables:
                yield table

    async def activity(self) -> matchmaker_pb2.GetActivityResponse:
        return await self._link.ask(
            self._matchmaker.GetActivity, matchmaker_pb2.GetActivityRequest()
        )

    async def house_rules(self) -> matchmaker_pb2.ListHouseRulesResponse:
        """The targets and house rules that a table may choose. It needs no sign-in."""
        return await list_house_rules(self._link)

    async def get_record(self, table_id: str) -> dict[str, Any]:
        request = table_pb2.GetRecordRequest(table_id=table_id)
        response = await self._link.call(self._link.table, self._table.GetRecord, request)
        return dict(json.loads(response.record_json))

    async def as_staff(self, code: str) -> Admin:
        """For a moderator or an operator who has signed in, with their authenticator's code."""
        token = await self.staff_token(code)
        return self.another().as_operator(token)

    async def staff_token(self, code: str) -> str:
        request = account_pb2.SignInAsStaffRequest(code=code)
        return (await self._link.ask_players(self._link.accounts.SignInAsStaff, request)).token

    async def notices(self) -> account_pb2.ListNoticesResponse:
        """What staff have told this account, and the announcements."""
        request = account_pb2.ListNoticesRequest()
        return await self._link.ask_players(self._link.accounts.ListNotices, request)

    async def dismiss_notice(self, notice_id: str) -> None:
        request = account_pb2.DismissNoticeRequest(id=notice_id)
        await self._link.ask_players(self._link.accounts.DismissNotice, request)

    def as_operator(self, token: str) -> Admin:
        """From here on this client carries the operator's token, in place of any player's."""
        self._link.act_as(token)
        return Admin(self._link)

    def another(self) -> "Client":
        """A client for one more account, on this one's connections. Close it before this one."""
        return Client(self._link.another())

    async def close(self) -> None:
        """Stops following its tables. Their matches go on."""
        await asyncio.gather(*(table.close() for table in list(self._tables)))
        self._link.close()

    async def _search(
        self,
        request: matchmaker_pb2.FindMatchRequest,
        on_waiting: Callable[[matchmaker_pb2.Waiting], object],
    ) -> Table:
        request.request_id = secrets.token_urlsafe(12)
        search = self._link.follow(self._matchmaker.FindMatch, request)
        async with aclosing(search) as responses:
            while not (response := await anext(responses)).HasField("seating"):
                on_waiting(response.waiting)
        return await self.join(response.seating.table_id)

    async def _follow(self, table: Table) -> Table:
        self._tables.add(table)
        table.follower.add_done_callback(lambda _: self._tables.discard(table))
        try:
            return await table.opened()
        except asyncio.CancelledError:
            table.follower.cancel()  # Nobody would read its updates, or close it.
            raise


def _clock(clock: tuple[float, float] | None) -> game_pb2.Clock | None:
    return (
        game_pb2.Clock(turn_ms=round(clock[0] * 1000), reserve_ms=round(clock[1] * 1000))
        if clock
        else None
    )
