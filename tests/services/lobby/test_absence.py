"""Nobody waits for someone who has gone."""

import asyncio

import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import invitation_pb2 as api
from bura.v1 import table_pb2
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client import BuraError
from bura_rules.replay import replay
from bura_table.storage.keys import table_keys
from tests.support.lost_data import run_sql
from tests.support.playing import (
    bearer,
    leader_first,
    refused,
    resigned_match,
    seat_together,
    update_where,
    view_where,
)
from tests.support.stored_keys import on_key
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended


def is_over(view):
    return view.HasField("match_result")


async def friends_at_table(clients, **options):
    invitation = await clients[0].invite("five-card", **options)
    joined = await clients[1].join_invitation(invitation.code)
    tables = await asyncio.gather(invitation.table(), joined.table())
    for table in tables:
        await view_where(table, lambda view: view.hand_number)
    return tables


async def presence_where(table, condition):
    found = await update_where(table, lambda u: u.HasField("presence") and condition(u.presence))
    return found.presence


@pytest.mark.parametrize("needs_presence", [True, False])
async def test_an_invitation_waits_for_its_host_unless_told_not_to(
    site, guests, watch, needs_presence
):
    host, friend = await guests(site, 2)
    invitation = await host.invite(needs_presence=needs_presence)
    hidden = await watch(host.watch_account(away=True))
    await hidden.invitation(invitation.code, lambda each: each.seats[0].absent)
    account = await watch(friend.watch_account())
    joined = await friend.join_invitation(invitation.code)
    assert joined.info.HasField("seating") != needs_presence

    await host.live_tables()  # Any call will do.
    await account.invitation(invitation.code, lambda each: each.HasField("seating"))


async def test_the_host_cannot_start_on_an_absent_friend_but_may_free_the_seat(site, guests, watch):
    host, friend = await guests(site, 2)
    account = await watch(host.watch_account())
    invitation = await host.invite("two-vs-two")
    joined = await friend.join_invitation(invitation.code)
    await account.invitation(invitation.code, lambda each: each.seats[1].absent)
    with refused("PLAYER_ABSENT") as caught:
        await invitation.start()
    assert str(caught.value) == "Player 1 is not here."

    with refused("NOT_THE_HOST"):
        await joined.free_seat(id_of(host))
    await invitation.free_seat(id_of(friend))
    with refused("INVITATION_CLOSED"):
        await joined.table()
    await invitation.start()
    assert [p.computer for p in (await invitation.table()).info.players] == [False, *[True] * 3]


async def test_an_abort_names_who_did_not_come(deploy, guests):
    host, friend = await guests(await deploy(start_timeout=1.5), 2)
    table = await (await friend.join_invitation((await host.invite()).code)).table()
    result = (await view_where(table, is_over)).match_result
    assert result == game.MatchResult(end=game.MATCH_END_ABORTED, absent_seats=[0])


async def test_an_abort_names_who_called_it_off_also_once_it_is_packed(site, guests, operator):
    host, friend = await guests(site, 2)
    table = await (await friend.join_invitation((await host.invite()).code)).table()
    await view_where(table, lambda view: view.position.version)
    expected = game.MatchResult(end=game.MATCH_END_ABORTED, absent_seats=[0], aborted_by=1)
    assert await table.resign() == await table.resign() == expected
    timeline = await (await operator(site)).timeline(table.id)
    assert [event.seat for event in timeline.events] == [0, 1, 1]
    assert timeline.result == expected


async def test_a_player_who_has_gone_is_claimed_against(site, guests):
    clients = await guests(site, 2)
    gone, client, waiting, _ = leader_first(await friends_at_table(clients), clients)
    for table in (gone, waiting):
        with refused("CANNOT_CLAIM", "FAILED_PRECONDITION"):
            await table.claim_win()
    await gone.close()
    presence = await presence_where(waiting, lambda p: p.seats[gone.seat].HasField("claim_in_ms"))
    assert presence.seats[gone.seat].claim_in_ms <= 2000
    back = await client.join(gone.id)
    await presence_where(waiting, lambda p: not p.seats[gone.seat].HasField("claim_in_ms"))
    await back.close()

    result = await eventually(waiting.claim_win, ignoring=BuraError)
    assert (result.end, result.stopped_by) == (game.MATCH_END_ABANDONED, gone.seat)
    assert result.claim == game.CLAIM_GONE
    assert await waiting.claim_win() == result
    assert replay(await client.get_record(gone.id)).match.winner == waiting.seat


@pytest.mark.redis_layout
async def test_a_player_who_is_there_but_silent_is_warned_and_then_claimed_against(deploy, guests):
    site = await deploy(tables=2, warn_after=0.5, claim_after=1, retry_window=1)
    clients, others = await guests(site, 2), await guests(site, 2)
    unclaimable = await friends_at_table(others, allow_claims=False)
    silent, client, waiting, _ = leader_first(await friends_at_table(clients), clients)
    for table in (silent, waiting):
        await eventually(lambda table=table: table.claim_in(silent.seat) == 0)
    assert waiting.presence.seats[silent.seat].connected
    with refused("CANNOT_CLAIM"):
        await silent.claim_win()
    for table in unclaimable:
        assert (table.claim_in(0), table.claim_in(1)) == (None, None)
        with refused("CANNOT_CLAIM"):
            await table.claim_win()

    async def warned_at(seat):
        return await on_key(site.redis, "HGET", table_keys(silent.id).seen, f"warned:{seat}")

    first = await warned_at(silent.seat)
    assert (bool(first), await warned_at(waiting.seat)) == (True, None)
    await eventually(lambda: silent.claim_in(silent.seat) == 0)
    await client.join(silent.id)
    assert await warned_at(silent.seat) == first, "the warning starts again only once a turn"
    result = await eventually(waiting.claim_win, ignoring=BuraError)
    assert (result.claim, result.stopped_by) == (game.CLAIM_SILENT, silent.seat)

    async def is_archived():
        return not await site.redis.keys(f"*:{silent.id}:log") and [
            each.result async for each in client.history()
        ] == [result]

    await eventually(is_archived)
    assert (await client.join(silent.id)).view.match_result == result


async def test_a_client_that_polls_has_not_gone(site, guests, stub):
    clients = await guests(site, 2)
    gone, client, waiting, other = leader_first(await friends_at_table(clients), clients)
    await gone.close()
    tables, request = (
        stub(TableServiceStub, site.tables[0]),
        table_pb2.GetTableRequest(table_id=gone.id),
    )

    async def could_be_claimed():
        seats = (await tables.GetTable(request, metadata=bearer(other))).presence.seats
        return seats[gone.seat].HasField("claim_in_ms") and not seats[gone.seat].claim_in_ms

    await eventually(could_be_claimed)
    await tables.GetTable(request, metadata=bearer(client))
    with refused("CANNOT_CLAIM") as caught:
        await waiting.claim_win()
    assert caught.value.retry_after > 0


async def test_a_host_can_turn_claims_off(site, guests):
    clients = await guests(site, 2)
    gone, _, waiting, _ = leader_first(await friends_at_table(clients, allow_claims=False), clients)
    await gone.close()
    with refused("CANNOT_CLAIM") as caught:
        await waiting.claim_win()
    assert str(caught.value) == "This table does not allow claims."


async def test_misses_are_shown_up_to_the_one_that_forfeits(site, guests):
    (client,) = await guests(site, 1)
    table, shown = await client.play_computer("five-card", clock=(1, 0)), []
    async for update in table.updates():
        if update.HasField("presence"):
            shown.append((update.presence.seats[0].misses, update.presence.misses_allowed))
    assert list(dict.fromkeys(shown)) == [(0, 2), (1, 2), (2, 2)]
    assert table.view.match_result.end == game.MATCH_END_FORFEITED


@pytest.mark.parametrize("how", ["deleted", "banned"])
@pytest.mark.redis_layout
async def test_a_removed_account_gives_up_all_and_loses_from_its_rating(
    site, guests, operator, watch, search, clock, how
):
    player, rival, beaten, host = await guests(site, 4)
    await resigned_match([beaten, player], rated=True)
    waiting, _ = await search(player, clock=clock, end_when_rated=False)
    lost = await friends_at_table([player, rival], rated=True)
    hosted, joined = await player.invite(), await host.invite("two-vs-two")
    await player.join_invitation(joined.code)
    challenge, account = await host.challenge(id_of(player)), await watch(host.watch_account())
    assert not waiting.done()

    if how == "deleted":
        await player.delete_account()
    else:
        await (await operator(site)).set_ban(id_of(player), reason="Cheating")
    result = (await view_where(lost[1], is_over)).match_result
    assert (result.stopped_by, game.Removal.Name(result.removal)) == (0, f"REMOVAL_{how.upper()}")
    await account.invitation(joined.code, lambda each: not each.seats[1].HasField("player"))
    seen = await account.invitation(challenge.code, lambda each: each.HasField("cancellation"))
    assert seen.cancellation.cause == api.CANCELLATION_CAUSE_REMOVED
    with refused("INVITATION_CLOSED"):
        await beaten.join_invitation(hosted.code)
    await asyncio.wait([waiting])
    assert waiting.exception()

    async def history():
        return [each async for each in rival.history()]

    (match,) = await eventually(history)
    assert match.table.players[0].rating == 1658
    assert match.rating_changes[1] > 158, "a win over 1500 is worth 158"

    if how == "deleted":
        own = {"id": match.table.players[0].account_id}
        await eventually(
            lambda: not run_sql(site, "SELECT 1 FROM standings WHERE account_id = :id", **own)
        )


async def test_a_rematch_is_declined_withdrawn_and_offered_again(site, guests, watch):
    players = await guests(site, 2)
    own, theirs = [await watch(each.watch_account()) for each in players]
    last = await resigned_match(players)
    offer = await players[0].rematch(last.id)
    seen = await theirs.invitation(offer.code)
    assert (seen.rematch_of, seen.seats[last.seat].joined) == (last.id, True)

    answer = players[1].invitation(seen)
    await answer.decline("later")
    with refused("INVITATION_CLOSED"):
        await offer.table()
    assert offer.info.state == api.INVITATION_STATE_OPEN
    await offer.join()
    await offer.withdraw()
    cause = api.CANCELLATION_CAUSE_WITHDRAWN
    await theirs.invitation(offer.code, lambda each: each.cancellation.cause == cause)
    await answer.join()
    assert not answer.info.HasField("seating")
    await offer.join()
    started = await own.invitation(offer.code, lambda each: each.HasField("seating"))
    assert started.options.allow_claims


async def test_a_rematch_closes_at_its_third_refusal(site, guests):
    players, states = await guests(site, 2), []
    last = await resigned_match(players)
    for _ in range(3):
        offer = await players[0].rematch(last.id)
        await (answer := players[1].invitation(offer.info)).decline()
        states.append(answer.info.state)
    assert states == [*[api.INVITATION_STATE_OPEN] * 2, api.INVITATION_STATE_CALLED_OFF]


async def test_an_offer_lapses_when_its_maker_leaves(site, guests, watch):
    players = await guests(site, 2)
    own, theirs = [await watch(each.watch_account()) for each in players]
    last = await resigned_match(players)
    offer = await players[0].rematch(last.id)
    await own.close()
    seen = await theirs.invitation(offer.code, lambda each: each.HasField("cancellation"))
    assert seen.cancellation.cause == api.CANCELLATION_CAUSE_LEFT
    assert (seen.seats[last.seat].joined, seen.seats[last.seat].absent) == (False, True)


async def test_a_mute_lasts_into_a_rematch_after_the_chat_has_closed(site, guests):
    players = await guests(site, 2)
    own, theirs = await seat_together(players)
    await own.mute(theirs.seat)
    await own.resign()

    async def is_packed():
        return not await site.redis.keys(f"*:{own.id}:log")

    await eventually(is_packed)
    offers = [await each.rematch(own.id) for each in players]
    own, theirs = await asyncio.gather(*(offer.table() for offer in offers))
    await theirs.say("rude")
    await own.say("hello")
    assert (await update_where(own, lambda update: update.HasField("chat"))).chat.text == "hello"
    await own.mute(theirs.seat, False)
    await theirs.say("sorry")
    assert (await update_where(own, lambda update: update.HasField("chat"))).chat.text == "sorry"


async def test_a_rated_table_ends_searches_and_offers(site, guests, watch, search, clock):
    player, rival, other = await guests(site, 3)
    account = await watch(player.watch_account())
    waiting, _ = await search(player, clock=clock)
    ended = [await player.challenge(id_of(other)), await player.invite()]
    kept = await player.invite(needs_presence=False)
    own, _ = await friends_at_table([player, rival], rated=True)

    with refused("SEATED_ELSEWHERE", "ABORTED"):
        await waiting
    cause = api.CANCELLATION_CAUSE_PLAYING
    for each in ended:
        await account.invitation(each.code, lambda seen: seen.cancellation.cause == cause)
    later = await player.invite()
    for each in (kept, later):
        with refused("SEATED_ELSEWHERE"):
            await other.join_invitation(each.code)
    await own.resign()
    for each in (kept, later):
        assert (await other.join_invitation(each.code)).info.HasField("seating")


async def test_of_rated_challenges_accepted_together_one_starts(site, guests, watch):
    player, *rivals = await guests(site, 7)
    await watch(player.watch_account())
    challenges = [await player.challenge(id_of(rival), rated=True) for rival in rivals]
    accepting = (r.join_invitation(c.code) for r, c in zip(rivals, challenges, strict=True))
    outcomes = await asyncio.gather(*accepting, return_exceptions=True)
    assert sum(not isinstance(each, Exception) for each in outcomes) == 1
    assert len(await player.live_tables()) == 1
