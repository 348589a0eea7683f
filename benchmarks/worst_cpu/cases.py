"""For each public RPC, its costliest allowed requests, on a service with plenty of data."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

import grpc

from benchmarks.worst_cpu.case import PAGE, Case, by, long_name
from benchmarks.worst_cpu.company_cases import lobby_cases, tournament_cases
from benchmarks.worst_cpu.inputs import costly_text
from benchmarks.worst_cpu.long_match import long_log
from benchmarks.worst_cpu.trainer_cases import trainer_cases
from bura.v1.account_pb2 import StartAuthorizationRequest
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura_serving.auth.tokens import Role
from bura_serving.calls.limits import MAX_MESSAGE_BYTES
from bura_table.domain.events import Moved
from bura_table.domain.records import record_of
from bura_table.storage.keys import table_keys
from bura_wire.cards import move_to_proto
from tests.oidc.provider import REDIRECT_URI, sign_in_at
from tests.support.accounts import token_for
from tests.support.archives import archive_client, days_ago, finished
from tests.support.playing import resigned_match, seat_together, view_where

_PASSWORD = costly_text(256)
_RULES = {"variant": "VARIANT_TWO_VS_TWO", "target": 21, "molodka": True}
_HISTORY, _DOWNLOADED = 10_000, 1000


class Cases:
    def __init__(self, services: Any, provider: Any, exits: AsyncExitStack) -> None:
        self._provider = provider
        self._services = services
        self._exits = exits

    async def __aiter__(self) -> AsyncIterator[Case]:
        """Each is made just before it is used, so what it reads is in no cache."""
        self._client = await self._exits.enter_async_context(self._services.connect())
        self._veteran = await self._fill()
        self._regular = await self._with_history(await self._guest(), _DOWNLOADED)
        signing_in = self._accounts, self._other_ways_in
        company = partial(lobby_cases, self._guest), partial(tournament_cases, self._guest)
        playing = self._pairing, *company, self._tables, self._coach
        for group in (*signing_in, *playing, self._operators):
            async for case in group():
                yield case

    async def _guest(self, registered: bool = False, bot: bool = False) -> Any:
        client = self._client.another()
        self._exits.push_async_callback(client.close)
        await client.sign_in_as_guest(long_name())
        if registered or bot:
            await client.register(long_name(), _PASSWORD, bot=bot)
        return client

    async def _fill(self) -> Any:
        """Full pages of leaders, tables and reports. Returns a player with the longest history."""
        for _ in range(50):
            pair = [await self._guest(), await self._guest()]
            for table in await seat_together(pair):
                await table.say("ა" * 300)
                await table.report(1 - table.seat, "ა" * 300)
                await table.close()
            await resigned_match(pair, rated=True)
            await (await pair[0].play_computer(public=True, pace=10)).close()
        veteran = await self._guest()
        for _ in range(32):
            await (await veteran.play_computer(pace=10)).close()
        return await self._with_history(veteran, _HISTORY)

    async def _with_history(self, client: Any, count: int) -> Any:
        own = client.credentials.account.id
        matches = [finished(own, "", at=days_ago(1) + n) for n in range(count)]
        async with archive_client(self._services.players[0].address) as archive:
            await asyncio.gather(*(archive.store(*matches[n::100]) for n in range(100)))
        return client

    async def _long_table(self, is_over: bool) -> tuple[str, list[Any], list[Any]]:
        clients, table_id = [await self._guest() for _ in range(4)], secrets.token_hex(12)
        states = long_log(table_id, [each.credentials.account.id for each in clients], is_over)
        entries = [state.entry for state in states]
        await self._services.redis.nodes[0].do("RPUSH", table_keys(table_id).log, *entries)
        return table_id, clients, states

    async def _accounts(self) -> AsyncIterator[Case]:
        yield Case("SignInAsGuest", "", {"name": long_name()})
        yield by(await self._guest(), "Register", name=long_name(), password=_PASSWORD)
        client = await self._guest(registered=True)
        name = client.credentials.account.name
        yield Case("SignIn", "", {"name": name, "password": _PASSWORD})
        yield Case("SignIn", "", {"name": name, "password": "not the one"}, "a wrong password")
        yield Case("RefreshToken", "", {"refresh_token": client.credentials.refresh_token})
        yield by(client, "ChangePassword", password=_PASSWORD, new_password=_PASSWORD)
        yield by(await self._guest(registered=True), "DeleteAccount", password=_PASSWORD)
        yield by(await self._guest(registered=True), "SignOut", everywhere=True)
        bot = await self._guest(bot=True)
        for _ in range(15):
            await bot.create_bot_key(long_name())
        yield by(bot, "CreateBotKey", label=long_name())
        yield by(bot, "ListBotKeys")
        yield by(bot, "RevokeBotKey", id=(await bot.bot_keys())[0].id)
        yield by(self._regular, "DownloadData")
        yield by(self._veteran, "GetProfile")
        yield by(self._veteran, "GetLeaderboard", variant="VARIANT_FIVE_CARD", **PAGE)
        yield by(self._veteran, "ListMatches", **PAGE)
        yield by(self._veteran, "ListMatches", rated=True, **PAGE)

    async def _other_ways_in(self) -> AsyncIterator[Case]:
        client = await self._guest(registered=True)
        known = {"name": client.credentials.account.name, "recovery_code": client.recovery_code}
        yield Case("RecoverAccount", "", known | {"new_password": _PASSWORD})
        yield by(await self._guest(registered=True), "RenewRecoveryCode", password=_PASSWORD)
        yield Case(
            "SignInByUserId", token_for(Role.BACKEND), {"user_id": "u" * 256, "name": long_name()}
        )
        yield Case("ListProviders", "", {})
        flow = {"provider": "club", "redirect_uri": REDIRECT_URI}
        yield Case("StartAuthorization", "", flow)
        async with grpc.aio.insecure_channel(self._services.players[0].address) as channel:
            started = await AccountServiceStub(channel).StartAuthorization(
                StartAuthorizationRequest(provider="club", redirect_uri=REDIRECT_URI)
            )
        answer = {"secret": started.secret, "query": await sign_in_at(started.url, "someone")}
        yield Case("FinishAuthorization", "", flow | answer)
        token, secret = await self._provider.app_token("someone")
        proof = {"provider": "club", "id_token": token, "secret": secret}
        yield by(await self._guest(), "SignInWithIdToken", name=long_name(), **proof)

    async def _pairing(self) -> AsyncIterator[Case]:
        asked = {"rules": _RULES, "request_id": "r" * 128}
        yield by(await self._guest(), "FindMatch", partner_code="p" * 64, **asked)
        yield by(await self._guest(), "PlayComputer", computer_pace_ms=10_000, **asked)
        for method in ("ListLiveTables", "GetActivity", "ListHouseRules"):
            yield by(self._veteran, method)
        yield by(self._veteran, "ListPublicTables", **PAGE)
        host, friend = await self._guest(), await self._guest()
        yield by(host, "CreateInvitation", options={"rules": _RULES}, request_id="r" * 128)
        code = (await host.invite("two-vs-two", pace=10)).code
        for method in ("JoinInvitation", "WatchInvitation", "LeaveInvitation"):
            yield by(friend, method, code=code)
        yield by(host, "StartInvitation", code=code)
        table_id, clients, _ = await self._long_table(is_over=True)
        yield by(clients[0], "OpenRematch", table_id=table_id)

    async def _tables(self) -> AsyncIterator[Case]:
        for method, is_over, request in (
            ("GetRecord", True, {}),
            ("GetTable", False, {}),
            ("Resign", False, {}),
            ("ReclaimSeat", False, {}),
            ("SendChat", False, {"text": costly_text(300), "request_id": "r" * 128}),
            ("MuteSeat", False, {"seat": 1, "muted": True}),
            ("ReportSeat", False, {"seat": 1, "note": costly_text(300)}),
        ):
            table_id, clients, _ = await self._long_table(is_over)
            yield by(clients[0], method, table_id=table_id, **request)
            if method == "GetRecord":
                yield by(clients[0], "GetRecord, again", table_id=table_id)
        table_id, _, _ = await self._long_table(is_over=False)
        stranger = by(self._regular, "GetTable", table_id=table_id)
        yield stranger._replace(refusal="another's table, not in memory")
        table_id, clients, _ = await self._long_table(is_over=False)
        claim = by(clients[0], "ClaimWin", table_id=table_id)
        yield claim._replace(refusal="a table that allows none, not in memory")
        for method, field in (("Play", "subscribe"), ("WatchTable", "subscription")):
            table_id, clients, states = await self._long_table(is_over=True)
            for tag in (states[0].position.tag, "a wrong tag"):
                subscription = {"table_id": table_id, "resume_from": {"version": 0, "tag": tag}}
                yield by(clients[0], method, **{field: subscription})
        table_id, clients, states = await self._long_table(is_over=False)
        first = next(state.event.move for state in states if isinstance(state.event, Moved))
        retry = {"request_id": "0", "move": move_to_proto(first), "table_id": table_id}
        yield by(clients[first.seat], "MakeMove", expected_position={"tag": "old"}, **retry)

    async def _coach(self) -> AsyncIterator[Case]:
        client = await self._guest()
        table = await client.play_computer("two-vs-two", target=21)
        yield by(client, "Advise", view=await view_where(table, lambda view: view.legal_moves))
        cards = {"hand": table.view.cards, "trump_card": table.view.trump_card}
        yield by(client, "GetOdds", variant="VARIANT_TWO_VS_TWO", **cards)
        table_id, seated, states = await self._long_table(is_over=True)
        record = record_of(states)
        while len(json.dumps(record)) > MAX_MESSAGE_BYTES - 100:
            record["hands"].pop()
        yield by(client, "ReviewMatch", record_json=json.dumps(record))
        async for case in trainer_cases(seated[0], client, table_id, record):
            yield case
        record["hands"][-1]["moves"][-1] = "0 fold"
        spoilt = by(client, "ReviewMatch", record_json=json.dumps(record))
        yield spoilt._replace(refusal="an illegal last move")

    async def _operators(self) -> AsyncIterator[Case]:
        token, own = token_for(Role.OPERATOR), self._veteran.credentials.account.id
        name = (await self._guest(registered=True)).credentials.account.name
        report = await anext(self._client.as_operator(token).reports())
        for method, request in {
            "ResetPassword": {"account": name},
            "SetBan": {"account": name, "banned": True, "reason": costly_text(200)},
            "SetMaintenance": {"notice": costly_text(200)},
            "ListTables": PAGE,
            "FindPlayers": {"account": own},
            "ListMatchesOfPlayer": {"account_id": own, **PAGE},
            "DownloadPlayerData": {"account": self._regular.credentials.account.id},
            "GetErasure": {"account_id": own},
            "ListAuditLog": PAGE,
            "ListReports": PAGE,
            "DismissReport": {"id": report.id},
            "ExportRecords": {},
            "StreamResults": {"with_records": True, "stop_at_end": True},
            "ListWebhooks": {},
            "RetryWebhooks": {},
            "PruneMatches": {"before": {"seconds": int(time.time()) - 1}},
        }.items():
            yield Case(method, token, request)
        for method in ("InspectTable", "GetTimeline", "EndTable"):
            yield Case(method, token, {"table_id": (await self._long_table(is_over=False))[0]})
        yield Case("ErasePlayer", token, {"account": name})
