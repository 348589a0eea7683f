"""What live play makes of the feed: its copy of the blocks, bans, deletions and lost accounts."""

import pytest

from bura.v1 import game_pb2 as game
from bura.v1.invitation_pb2 import JoinInvitationRequest
from bura.v1.invitation_pb2_grpc import InvitationServiceStub
from bura.v1.lobby_pb2 import RELATION_BLOCK
from bura_serving.calls.text import ERASED_NAME
from tests.support.accounts import PASSWORD, unique_name
from tests.support.deployment import deployed
from tests.support.lobby import Lobby, rules
from tests.support.lost_data import rewrite_database, run_sql, wipe_redis
from tests.support.playing import bearer, refused, resigned_match, seat_together, view_where
from tests.support.redis_servers import local_redis
from tests.support.stored_keys import contents_of, on_key
from tests.support.tournaments import join_all, later, view_when
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended

BLOCKS = "bura:{pairing}:blocks"
SOON = {"length": 600, "starts_at": later(3600)}


@pytest.fixture(scope="module")
async def site(layout_name, databases, tmp_path_factory):
    """Of its own, since these tests take its data away."""
    folder, url = tmp_path_factory.mktemp("feed"), await databases.new_database()
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(folder, redis, coaches=0, database_url=url) as deployment,
    ):
        yield deployment


async def result_at(table):
    return (await view_where(table, lambda view: view.HasField("match_result"))).match_result


async def test_no_answer_has_a_deleted_name(site, guests, operator, watch, search, clock, exits):
    leaver, rival = await guests(site, 2)
    await leaver.register(name := unique_name(), PASSWORD)
    last = await resigned_match([leaver, rival])
    closed = await leaver.invite()
    await closed.leave()
    challenge = await rival.challenge(id_of(leaver))
    await leaver.invite(listed=True)
    made = await leaver.create_tournament("Cup", public=True, length=600)
    await leaver.join_tournament(made.code)
    unclocked = await leaver.invite(public=True)  # With a clock, its players could not search.
    await (await rival.join_invitation(unclocked.code)).table()
    await search(leaver, clock=clock)
    admin, lobby = await operator(site), Lobby(exits, site.matchmakers[0], rival)

    async def answers():
        account = await watch(rival.watch_account())
        return [
            await rival.open_tables(),
            [each async for each in rival.tournaments()],
            (await rival.tournament(made.code)).standings,
            (await rival.get_invitation(closed.code)).info,
            (await rival.get_invitation(challenge.code)).info,
            account.latest,
            [each async for each in rival.public_tables()],
            [each async for each in admin.tables()],
        ]

    assert [name in str(each) for each in await answers()] == [True] * 8
    await leaver.delete_account(PASSWORD)
    assert name not in str(await answers())
    rematch = await lobby.open_rematch(last.id)
    assert {each.player.name for each in rematch.seats} == {ERASED_NAME, "Player 1"}
    stored = await contents_of(site.redis)
    assert not [key for key in stored if "{pairing}" in key and name.encode() in stored[key]]


async def test_a_new_name_reaches_tournaments(site, guests, operator):
    (player,) = await guests(site, 1)
    code = (await (await operator(site)).tournaments.schedule("Cup", **SOON)).code
    await player.join_tournament(code)
    await player.register(name := unique_name(), PASSWORD)
    await view_when(player, code, lambda view: view.own_entry.players[0].name == name)

    async def is_kept():
        kept = await on_key(site.redis, "HGET", "bura:{pairing}:entrant-names", id_of(player))
        return kept.decode() == name

    await eventually(is_kept)


async def test_a_ban_that_no_matchmaker_heard_of_comes_by_the_feed(site, guests, operator):
    cheat, rival = await guests(site, 2)
    _, table = await seat_together([cheat, rival])
    site.matchmakers[0].kill()
    await (await operator(site)).set_ban(id_of(cheat))
    await site.matchmakers[0].start()
    assert (await result_at(table)).removal == game.REMOVAL_BANNED


@pytest.mark.database
@pytest.mark.redis_layout
async def test_after_a_restore_every_account_in_play_is_checked(site, guests, operator, exits):
    lost, its_rival, banned, rival, host, entrant, *others = await guests(site, 8)
    tables = [
        (await seat_together(each))[1] for each in ([lost, its_rival], [banned, rival], others)
    ]
    invitation = await host.invite()
    code = (await (await operator(site)).tournaments.schedule("Cup", **SOON)).code
    await join_all([entrant, rival], code)
    rewrite_database(
        site,
        "DELETE FROM accounts WHERE id IN (:lost, :host, :entrant)",
        "UPDATE accounts SET ban = '' WHERE id = :banned",
        lost=id_of(lost),
        host=id_of(host),
        entrant=id_of(entrant),
        banned=id_of(banned),
    )

    cancelled = await result_at(tables[0])
    assert (cancelled.end, cancelled.HasField("winning_side")) == (game.MATCH_END_CANCELLED, False)
    assert (await result_at(tables[1])).removal == game.REMOVAL_BANNED
    view = await view_when(rival, code, lambda view: view.tournament.entry_count == 1)
    assert view.own_entry.place == 1

    async def is_called_off():
        return (await rival.get_invitation(invitation.code)).info.HasField("cancellation")

    await eventually(is_called_off)
    with refused("TOKEN_EXPIRED"):
        await Lobby(exits, site.matchmakers[0], lost).play_computer(rules())
    assert [each.table_id for each in await others[0].live_tables()] == [tables[2].id]


@pytest.mark.database
@pytest.mark.redis_layout
async def test_the_blocks_are_copied_again_and_nobody_meets_across_one(
    site, guests, search, clock, stub
):
    blocker, blocked, forgiven = await guests(site, 3)
    await blocker.block(id_of(blocked))
    await blocker.block(id_of(forgiven))
    several_pages = ", ".join(f"('{n:020x}', 'other', {RELATION_BLOCK})" for n in range(2100))
    run_sql(site, f"INSERT INTO contacts (account_id, other_id, relation) VALUES {several_pages}")
    rewrite_database(site, "DELETE FROM contacts WHERE other_id = :id", id=id_of(forgiven))

    async def is_whole():
        return await on_key(site.redis, "ZCARD", BLOCKS) == 2 * 2101

    await eventually(is_whole)
    await forgiven.join_invitation((await blocker.invite()).code)

    site.players[0].pause()
    await wipe_redis(site)
    searches = [await search(each, clock=clock) for each in (blocker, blocked)]
    assert searches[1][1][0].players_waiting == 2
    request = JoinInvitationRequest(code=(await blocker.invite()).code)
    join = stub(InvitationServiceStub, site.matchmakers[0]).JoinInvitation
    with refused("ARCHIVE_UNAVAILABLE"):
        await join(request, metadata=bearer(blocked))
    assert await forgiven.play_computer()

    site.players[0].resume()
    await eventually(is_whole)
    with refused("PLAYER_BLOCKED"):
        await join(request, metadata=bearer(blocked))
    assert not any(task.done() for task, _ in searches)
    await blocker.remove_contact(id_of(blocked))
    assert len({(await task).id for task, _ in searches}) == 1
