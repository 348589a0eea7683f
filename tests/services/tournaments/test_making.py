"""Making, listing, entering and cancelling tournaments."""

import asyncio
import json

import pytest

from bura.v1 import tournament_pb2 as api
from bura.v1.tournament_pb2_grpc import TournamentServiceStub
from bura_matchmaker.tournaments.entering import MAX_ENTERED
from bura_matchmaker.tournaments.lifecycle import MAX_MADE
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.playing import bearer, refused
from tests.support.processes import bura
from tests.support.tournaments import later, view_when
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended

SOON = {"length": 600, "starts_at": later(3600)}


async def ids(tournaments):
    return [each.id async for each in tournaments]


async def test_bad_terms_and_times_are_refused_with_the_reason(club, registered, guests):
    (maker,), (guest,) = await registered(1), await guests(club, 1)
    for change, words in (
        ({"length": 9}, "from 10 seconds to 12 hours"),
        ({"length": 43_201}, "from 10 seconds to 12 hours"),
        ({"finish": 3601}, "at most an hour"),
        ({"starts_at": later(-120)}, "has passed"),
        ({"starts_at": later(31 * 86_400)}, "within 30 days"),
        ({"rated": True, "target": 4}, "standard rules"),
        ({"rated": True, "house": {"molodka": True}}, "standard rules"),
        ({"clock": (0.5, 0)}, "turn"),
    ):
        with refused("INVALID_TERMS") as caught:
            await maker.create_tournament("Cup", "five-card", **SOON | change)
        assert words in str(caught.value)
    for name in (" \u200b", "\u200d", "\u3164", "\u2800 \ufe0f", "x" * 61):
        with refused("INVALID_TEXT"):
            await maker.create_tournament(name, **SOON)
    with refused("REGISTRATION_NEEDED"):
        await guest.create_tournament("Cup", **SOON)
    for code in ("", "nonsense", "ა" * 12, "0" * 12):
        with refused("TOURNAMENT_NOT_FOUND"):
            await maker.join_tournament(code)
    assert await ids(maker.tournaments(own=True)) == []


async def test_a_retry_makes_one_and_a_player_may_have_only_a_few(club, registered, stub):
    (maker,) = await registered(1)
    options = {"name": "<b>თასი</b> |}]", "rules": {"variant": "VARIANT_FIVE_CARD"}}
    request = api.CreateTournamentRequest(options=options | {"length_seconds": 60}, request_id="a")
    stubs = [stub(TournamentServiceStub, each) for each in club.matchmakers]
    first, again = await asyncio.gather(
        *(each.CreateTournament(request, metadata=bearer(maker)) for each in stubs)
    )
    assert first == again
    made = first.tournament
    assert (made.options.name, made.maker.name) == (options["name"], maker.credentials.account.name)
    assert (made.options.clock.turn_ms, made.options.rules.target) == (30_000, 11)
    assert made.finish_by.seconds - made.options.starts_at.seconds == 660

    others = [await maker.create_tournament("Cup", **SOON) for _ in range(MAX_MADE - 1)]
    with refused("TOO_MANY_TOURNAMENTS"):
        await maker.create_tournament("Cup", **SOON)
    with refused("TOURNAMENT_CLOSED"):
        await maker.cancel_tournament(made.code)
    for _ in range(2):
        cancelled = await maker.cancel_tournament(others[0].code)
        assert cancelled.state == api.TOURNAMENT_STATE_CANCELLED
    await maker.create_tournament("Cup", **SOON)


async def test_one_by_link_needs_its_code_and_is_in_no_public_list(club, registered, guests, admin):
    (maker,), (friend,) = await registered(1), await guests(club, 1)
    hidden = await maker.create_tournament("Ours", **SOON)
    running = await maker.create_tournament("Now", length=600, public=True)
    upcoming = await maker.create_tournament("Then", public=True, **SOON)
    mine = {hidden.id, running.id, upcoming.id}

    async def listed(*which, **options):
        found = await ids(friend.tournaments(*which, page_size=1, **options))
        return [each for each in found if each in mine]

    assert await listed() == [running.id, upcoming.id]
    assert (await listed("running"), await listed("upcoming")) == ([running.id], [upcoming.id])
    assert set(await ids(maker.tournaments(own=True, page_size=2))) == mine
    assert hidden.id in await ids(admin.tournaments.list())
    async with club.connect() as visitor:
        assert mine & set(await ids(visitor.tournaments())) == {running.id, upcoming.id}
        with refused("TOKEN_MISSING"):
            await ids(visitor.tournaments(own=True))
    for guess in (hidden.id, hidden.id + "0" * 12):
        with refused("TOURNAMENT_NOT_FOUND"):
            await friend.tournament(guess)
        with refused("TOURNAMENT_NOT_FOUND"):
            await friend.join_tournament(guess)
    await friend.join_tournament(hidden.code.upper())
    assert (await friend.tournament(hidden.id)).own_entry.place == 1
    assert await listed(own=True) == [hidden.id]
    with refused("NOT_THE_HOST"):
        await friend.cancel_tournament(hidden.code)

    assert [await friend.pause_entry(hidden.id) for _ in range(2)] == [None, None]
    assert (await maker.tournament(hidden.id)).tournament.entry_count == 0
    assert await listed(own=True) == []


@pytest.mark.parametrize(
    ("terms", "refusals"),
    [
        ({}, (None, None, "NOT_ADMITTED")),
        ({"admission": "bots"}, ("NOT_ADMITTED", "NOT_ADMITTED", None)),
        ({"admission": "both", "rated": True}, ("REGISTRATION_NEEDED", None, None)),
    ],
)
async def test_who_may_enter(club, guests, registered, admin, terms, refusals):
    clients = [*await guests(club, 1), *await registered(1), *await registered(1, bot=True)]
    code = (await admin.tournaments.schedule("Cup", **SOON, **terms)).code
    for client, reason in zip(clients, refusals, strict=True):
        if reason:
            with refused(reason):
                await client.join_tournament(code)
        else:
            assert (await client.join_tournament(code)).players[0].account_id == id_of(client)


async def test_an_account_enters_only_so_many(club, guests, admin):
    (player,) = await guests(club, 1)
    *allowed, extra = [
        (await admin.tournaments.schedule("Cup", **SOON)).code for _ in range(MAX_ENTERED + 1)
    ]
    for code in allowed * 2:
        await player.join_tournament(code)
    with refused("TOO_MANY_TOURNAMENTS"):
        await player.join_tournament(extra)
    await admin.tournaments.cancel(allowed[0])
    await player.join_tournament(extra)
    with refused("TOURNAMENT_CLOSED"):
        await player.join_tournament(allowed[0])


@pytest.mark.redis_layout
async def test_standings_are_paged_by_place_and_go_out_live(club, guests, admin, exits):
    first, *others = await guests(club, 5)
    code = (await admin.tournaments.schedule("Cup", **SOON)).code
    views = first.watch_tournament(code, skip=2, page_size=2)
    exits.push_async_callback(views.aclose)
    assert not (await anext(views)).HasField("own_entry")
    for client in (*others, first):
        await client.join_tournament(code)
    async for view in views:
        if view.tournament.entry_count == 5:
            break
    assert [(e.place, e.players[0].name) for e in view.standings] == [
        (3, "Player 3"),
        (4, "Player 4"),
    ]
    assert view.own_entry.place == 5
    assert view.now.seconds < view.tournament.options.starts_at.seconds
    assert not (await first.tournament(code, skip=2**32 - 1)).standings
    await admin.tournaments.cancel(code, "No hall tonight")
    *_, last = [view async for view in views]
    assert (last.tournament.cancel_reason, last.own_entry.place) == ("No hall tonight", 5)


async def test_an_operators_tournament_recurs_until_it_is_stopped(club, admin, guests):
    def run(*words):
        flags = "--server", club.matchmakers[0].address, "--token", token_for(Role.OPERATOR)
        return asyncio.to_thread(
            bura, "admin", *words, *flags, players_server=club.players[0].address
        )

    async def after(earlier):
        async def find():
            series = [e async for e in admin.tournaments.list("upcoming") if e.options.name == name]
            return next((each for each in series if each.id != earlier), None)

        return await eventually(find)

    name = "ყოველ საღამოს"
    terms = "--length", "90m", "--variant", "five-card", "--target", "3", "--for", "both"
    too_often = await run("schedule-tournament", name, *terms, "--every", "1h")
    assert (too_often.returncode, "no sooner than it ends" in too_often.stderr) == (1, True)
    nowhere = await run("schedule-tournament", name, *terms, "--time-zone", "Tbilisi")
    assert (nowhere.returncode, "IANA" in nowhere.stderr) == (2, True)
    daily = "--every", "1d", "--time-zone", "Asia/Tbilisi"
    done = await run("schedule-tournament", name, *terms, *daily, "--json")
    first = json.loads(done.stdout)["id"]
    second = await after(first)
    await admin.tournaments.cancel(second.id, "A holiday")
    third = await after(second.id)
    start = (await admin.tournaments.inspect(first)).tournament.options.starts_at
    assert third.options.starts_at.seconds - start.seconds == 2 * 86_400
    assert (third.options.rules.target, third.options.admission) == (3, api.ADMISSION_BOTH)

    (player,) = await guests(club, 1)
    await player.join_tournament(first)
    shown = (await run("inspect-tournament", first)).stdout
    assert "Asia/Tbilisi for 90m, every 1d" in shown
    assert f"Player 0 ({id_of(player)})" in shown
    assert (await run("cancel-tournament", first, "--stop-repeating")).returncode == 0
    cancelled = api.TOURNAMENT_STATE_CANCELLED
    last = await view_when(player, third.id, lambda view: view.tournament.state == cancelled)
    assert last.tournament.repeat_seconds == 0
    assert name not in (await run("tournaments")).stdout
    log = [(each.action, each.detail) async for each in admin.audit_log()]
    assert log[:3] == [
        ("cancel-tournament", f"{first}, and those after it"),
        ("cancel-tournament", f"{second.id}: A holiday"),
        ("schedule-tournament", f"{first}, every 86400 s: {name}"),
    ]
