"""The calls of a host's operators and of its own server. Those about a player are about one with
the scene's holdings."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

from benchmarks.worst_cpu.cases.case import PAGE, Cases, Step
from benchmarks.worst_cpu.cases.tournaments import standings_query, tournament_options
from benchmarks.worst_cpu.inputs import costly_text
from benchmarks.worst_cpu.population import long_name
from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Scene
from benchmarks.worst_cpu.transports import Send
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.watching import id_of

Lookup = Callable[[Scene], Awaitable[object]]

cases = Cases(is_for_hosts=True, is_grpc_only=True)


@cases("ListTables:by-a-player", outcome="refused", is_for_hosts=False)
async def call_as_a_player(scene: Scene) -> Request:
    return by(await scene.account(), "ListTables")


@cases("SignInAsStaff", outcome="refused", is_for_hosts=False, is_grpc_only=False)
async def sign_in_as_staff(scene: Scene) -> Request:
    return by(await scene.account(), "SignInAsStaff", code="000000")


@cases("ListNotices", is_for_hosts=False, is_grpc_only=False)
async def list_notices(scene: Scene) -> Request:
    return by(await scene.account(), "ListNotices")


@cases("DismissNotice", is_for_hosts=False, is_grpc_only=False)
async def dismiss_notice(scene: Scene) -> Request:
    return by(await scene.account(), "DismissNotice", id="0" * 20)


@cases("SignInByUserId", is_grpc_only=False)
async def sign_in_by_user_id(scene: Scene) -> Request:
    user = {"user_id": long_name().ljust(256, "u"), "name": long_name()}
    return Request(token_for(Role.BACKEND), "SignInByUserId", **user)


@cases("CreateSignInLink", "SignInByLink", is_grpc_only=False)
async def sign_in_by_link(scene: Scene) -> Step:
    user = {"user_id": long_name().ljust(256, "u"), "name": long_name(), "page": "/" * 200}
    create = Request(token_for(Role.BACKEND), "CreateSignInLink", **user)

    async def step(send: Send) -> None:
        await send(Request("", "SignInByLink", code=(await send(create)).message.code))

    return step


@cases("SignInByLink:wrong-code", outcome="refused", is_for_hosts=False, is_grpc_only=False)
async def guess_a_link(scene: Scene) -> Request:
    return Request("", "SignInByLink", code="x" * 32)


def _by_an_operator(method: str, needs: Lookup | None = None, **fields: Any) -> None:
    """A field may be a `Lookup`."""

    @cases(method)
    async def call(scene: Scene) -> Request:
        if needs:
            await needs(scene)
        given = {name: await it(scene) if callable(it) else it for name, it in fields.items()}
        return Request(scene.population.operator_token, method, **given)


async def _full_pages(scene: Scene) -> None:
    await scene.population.full_pages()


async def _veteran(scene: Scene) -> str:
    await scene.with_history()
    return (await scene.account()).id


async def _new_account(scene: Scene) -> str:
    return (await scene.new_account()).id


async def _long_table(scene: Scene) -> str:
    return (await scene.population.long_table([], is_over=False)).id


async def _report(scene: Scene) -> object:
    await _full_pages(scene)
    return (await anext(scene.population.operator.reports())).id


async def _new_tournament(scene: Scene) -> str:
    maker = await scene.population.registered()
    return str((await maker.create_tournament("Club", length=3600)).code)


async def _large_tournament(scene: Scene) -> str:
    return await scene.population.large_tournament()


async def _an_entrant(scene: Scene) -> object:
    return id_of((await scene.population.crowd())[0])


async def _options(scene: Scene) -> object:
    return tournament_options()


async def _registered(scene: Scene) -> object:
    return id_of(await scene.population.registered())


async def _announcement(scene: Scene) -> object:
    texts = {f"x{letter}": costly_text(300) for letter in "abcdefghijklmnopqrst"}
    return {"texts": texts, "ends_at": {"seconds": int(time.time()) + 3600}}


async def _now(scene: Scene) -> object:
    return {"seconds": int(time.time()) - 1}


_by_an_operator("ResetPassword", account=_new_account)
_by_an_operator("SetBan", account=_new_account, banned=True, reason=costly_text(200))
_by_an_operator("ErasePlayer", account=_new_account)
_by_an_operator("SetMaintenance", notice=costly_text(200))
_by_an_operator("FindPlayers", account=_veteran)
_by_an_operator("ListMatchesOfPlayer", account_id=_veteran, **PAGE)
_by_an_operator("DownloadPlayerData", account=_veteran)
_by_an_operator("GetErasure", account_id=_veteran)
_by_an_operator("ListAuditLog", **PAGE)
_by_an_operator("ListTables", _full_pages, **PAGE)
_by_an_operator("ListReports", _full_pages, **PAGE)
_by_an_operator("DismissReport", id=_report)
_by_an_operator("InspectTable", table_id=_long_table)
_by_an_operator("GetTimeline", table_id=_long_table)
_by_an_operator("EndTable", table_id=_long_table)
_by_an_operator("ScheduleTournament", options=_options)
_by_an_operator("InspectTournament", query=standings_query)
_by_an_operator("ListAllTournaments", standings_query, **PAGE)
_by_an_operator("CancelAnyTournament", tournament=_new_tournament, reason=costly_text(200))
_by_an_operator(
    "SetDisqualified", tournament=_large_tournament, account=_an_entrant, disqualified=True
)
_by_an_operator("SetStaffRole", account=_registered, role=1, reason=costly_text(200))
_by_an_operator("ListStaff")
_by_an_operator("ImposeSanction", account=_new_account, kind=3, reason=costly_text(200))
_by_an_operator("LiftSanction", account=_new_account, kind=2, reason=costly_text(200))
_by_an_operator("AddNote", account=_new_account, text=costly_text(1000))
_by_an_operator("InspectPlayer", account=_veteran)
_by_an_operator("VoidMatches", account=_veteran, days=90)
_by_an_operator("CreateAnnouncement", announcement=_announcement, request_id="the same")
_by_an_operator("ListAnnouncements")
_by_an_operator("DeleteAnnouncement", id="0" * 16)
_by_an_operator("SetBlockedWords", words=[f"blocked{number:012x}" for number in range(2000)])
_by_an_operator("GetBlockedWords")
_by_an_operator("GetStats", days=366)
_by_an_operator("ListWebhooks")
_by_an_operator("RetryWebhooks")
_by_an_operator("ExportRecords", _veteran)
_by_an_operator("StreamResults", _veteran, with_records=True, stop_at_end=True)
_by_an_operator("PruneMatches", _veteran, before=_now)  # Last, since it empties the histories.
