"""The costliest requests of the lobby, challenges and tournaments."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.worst_cpu.case import PAGE, Case, by
from benchmarks.worst_cpu.inputs import costly_text
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.playing import resigned_match
from tests.support.watching import id_of

_CONTACTS, _INVITATIONS, _ENTRIES = 1000, 100, 500
_RULES = {"variant": "VARIANT_FIVE_CARD"}

NewGuest = Callable[..., Awaitable[Any]]


async def _crowd(guest: NewGuest, size: int) -> list[Any]:
    return [
        each
        for _ in range(size // 50)
        for each in await asyncio.gather(*(guest() for _ in range(50)))
    ]


async def lobby_cases(guest: NewGuest) -> AsyncIterator[Case]:
    player, crowd = await guest(), await _crowd(guest, _CONTACTS)
    rival = crowd.pop()
    for other in crowd:
        await player.follow(id_of(other))
    codes = [(await player.invite("two-vs-two")).code for _ in range(_INVITATIONS)]
    for host in crowd[:50]:
        await host.invite(listed=True)
    yield by(player, "WatchAccount", open_tables=True)
    yield by(player, "ListOpenTables")
    yield by(player, "ListContacts", **PAGE)
    yield by(player, "GetContact", account_id=id_of(rival))
    yield by(player, "SetInvitationListed", code=codes[0], listed=True)
    await rival.join_invitation(codes[0])
    yield by(player, "FreeSeat", code=codes[0], account_id=id_of(rival))
    yield by(
        rival,
        "CreateChallenge",
        options={"rules": _RULES},
        account_id=id_of(player),
        request_id="r" * 128,
    )
    yield by(player, "DeclineInvitation", code=(await rival.challenge(id_of(player))).code)
    offer = await rival.rematch((await resigned_match([rival, player])).id, needs_presence=True)
    yield by(rival, "WithdrawRematch", code=offer.code)
    yield by(player, "SetRelation", account_id=id_of(rival), relation="RELATION_BLOCK")
    async with aclosing((await guest(bot=True)).watch_account()) as online:
        await anext(online)
        yield by(player, "ListBots", **PAGE)


async def tournament_cases(guest: NewGuest) -> AsyncIterator[Case]:
    maker, operator = await guest(registered=True), token_for(Role.OPERATOR)
    options = {"name": costly_text(60), "rules": _RULES, "length_seconds": 3600, "public": True}
    later = options | {"starts_at": (tomorrow := datetime.now(UTC) + timedelta(days=1))}
    code = (
        await maker.create_tournament("Club", "five-card", length=3600, starts_at=tomorrow)
    ).code
    for entrant in (crowd := await _crowd(guest, _ENTRIES)):
        await entrant.join_tournament(code)
    query = {"tournament": code, **PAGE}
    yield by(maker, "JoinTournament", tournament=code)
    yield by(crowd[0], "PauseEntry", tournament=code)
    for method in ("GetTournament", "WatchTournament"):
        yield by(maker, method, query=query)
    yield Case("InspectTournament", operator, {"query": query})
    yield by(await guest(registered=True), "CreateTournament", options=later, request_id="r" * 128)
    yield Case("ScheduleTournament", operator, {"options": later, "request_id": "r" * 128})
    yield by(maker, "ListTournaments", **PAGE)
    yield Case("ListAllTournaments", operator, PAGE)
    yield by(maker, "CancelTournament", tournament=code)
    code = (await maker.create_tournament("Club", "five-card", length=3600)).code
    yield Case("CancelAnyTournament", operator, {"tournament": code, "reason": costly_text(200)})
