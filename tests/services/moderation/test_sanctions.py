"""What each sanction does, and what the player is told."""

from functools import partial

import pytest

from bura.v1 import lobby_pb2, lobby_pb2_grpc, notice_pb2
from bura_client import BuraError
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import bearer, refused, seat_together
from tests.support.tournaments import later
from tests.support.waiting import eventually

pytestmark = [pytest.mark.extended, pytest.mark.database]


async def reason_of(call):
    try:
        await call()
    except BuraError as error:
        return error.reason
    return "OK"


async def until_it_gets(reason, call):
    async def check():
        return await reason_of(call) == reason

    await eventually(check)


async def test_a_time_out_and_a_blocked_word_stop_chat_and_the_reporter_hears(admin, people):
    rude, other = await people(2)
    own, theirs = await seat_together([rude, other])
    await admin.set_blocked_words(["Dunderhead*"])
    await until_it_gets("BLOCKED_WORD", lambda: own.say("you DUND3RHEADS"))
    cup = partial(other.create_tournament, "d.u.n.d.e.r.h.e.a.d cup", length=60)
    await until_it_gets("BLOCKED_WORD", cup)
    await theirs.report(own.seat, "rude")
    [report] = [each async for each in admin.reports(rude.id)]
    await admin.sanction(rude.id, "chat_timeout", "insults", seconds=3600, report_id=report.id)
    await until_it_gets("CHAT_TIMEOUT", lambda: own.say("hello"))

    news = await rude.notices()
    assert [each.sanction for each in news.notices] == list(news.sanctions)
    assert (news.sanctions[0].reason, news.sanctions[0].HasField("ends_at")) == ("insults", True)
    assert [each.reported_table_id for each in (await other.notices()).notices] == [own.id]
    assert not [each async for each in admin.reports(rude.id)]
    await rude.dismiss_notice(news.notices[0].id)
    assert (await admin.lift(rude.id, "chat_timeout")).was_in_force
    await until_it_gets("OK", lambda: own.say("sorry"))
    assert [e.lifted for e in (await rude.notices()).notices] == [
        notice_pb2.SANCTION_KIND_CHAT_TIMEOUT
    ]


async def test_a_rename_leaves_histories_and_the_name_cannot_return(
    services, admin, people, guests
):
    [player], [other], [newcomer] = await people(1), await people(1), await guests(services, 1)
    tables = await seat_together([player, other])
    await tables[0].resign()
    await eventually(lambda: anext(admin.matches(other.id), None))
    new = (await admin.sanction(player.id, "rename", "insult")).account.name
    match = await anext(admin.matches(other.id))
    assert {each.name for each in match.table.players} == {new, other.name}
    assert (await player.sign_in(player.name, PASSWORD)).name == new != player.name
    for name in (player.name, f"{player.name}7"):
        with refused("NAME_TAKEN"):
            await newcomer.register(name, PASSWORD)
    for name in (
        "Admin",
        "Moderator 2",
        "BuraАdmin",
        "მოდერატორი",
    ):  # The third has a Cyrillic letter.
        with refused("INVALID_NAME"):
            await newcomer.register(name, PASSWORD)
    await newcomer.register(unique_name("Badminton model"), PASSWORD)
    assert (await newcomer.sign_in_as_guest("admin")).name == "Guest"


async def test_an_exclusion_ends_rated_offers_and_leaves_casual_play(admin, people):
    player, other = await people(2)
    offer = await player.invite("three-card", rated=True)
    await admin.sanction(player.id, "rated_exclusion", "cheating")
    assert (await other.get_invitation(offer.code)).info.HasField("cancellation")
    for ask in (
        player.find_match("three-card", rated=True),
        other.challenge(player.id, rated=True),
    ):
        with refused("RATED_EXCLUSION"):
            await ask
    assert await player.invite("three-card")


async def test_a_timed_ban_says_when_it_ends_and_does(admin, people):
    [player] = await people(1)
    await admin.sanction(player.id, "ban", "spam", seconds=2)
    with pytest.raises(BuraError, match=r"banned until 20.* UTC\. spam"):
        await player.sign_in(player.name, PASSWORD)
    await until_it_gets("OK", lambda: player.sign_in_with_token(player.credentials.refresh_token))
    assert not (await player.notices()).sanctions


async def test_an_announcement_is_told_at_its_start_and_not_before(services, admin, people, stub):
    [player] = await people(1)
    lobby = stub(lobby_pb2_grpc.LobbyServiceStub, services.matchmakers[0])
    stream = lobby.WatchAccount(lobby_pb2.WatchAccountRequest(), metadata=bearer(player))
    await stream.read()
    made = await admin.announce({"en": "Down at 23:00", "KA": "შესვენება"}, later(60), later(2))
    assert made not in (await player.notices()).announcements
    while made not in (await player.notices()).announcements:
        assert (await stream.read()).HasField("notices_changed")
    stream.cancel()
    assert dict(made.texts) == {"en": "Down at 23:00", "ka": "შესვენება"}
    await admin.set_maintenance(False, "We are back")
    shown = (await player.notices()).announcements
    assert "We are back" in [each.texts["en"] for each in shown]
    for each in shown:
        assert await admin.delete_announcement(each.id)
    with refused("MALFORMED_REQUEST"):
        await admin.announce({"en": "Too late"}, later(-1))


async def test_only_settled_makers_are_listed_and_the_site_is_counted(deploy, people, operator):
    site = await deploy(settled_days=3)
    admin, (fresh, member) = await operator(site), await people(2, site)
    await admin.set_role(member.id, "moderator")
    own = await member.create_tournament("Club", length=600, starts_at=later(900), public=True)
    spam = await fresh.create_tournament("Buy now", length=600, starts_at=later(600), public=True)
    assert (spam.unlisted, own.unlisted) == (True, False)

    async def listed():
        return [each.options.name async for each in fresh.tournaments()]

    assert await listed() == ["Club"]

    async def counted():
        stats = await admin.stats(1)
        return stats.days[0].active == 2 and stats

    stats = await eventually(counted)
    assert (stats.days[0].new_accounts, stats.days[0].registered) == (2, 2)
    assert stats.cohorts[-1].active == [2]
    assert [each.name for each in stats.services if not each.up] == ["coach"]
    [link] = (await admin.inspect_player(fresh.id)).links
    assert (link.account.id, link.shared_by) == (member.id, 2)

    running = await member.create_tournament("Running", length=600, public=True)
    await admin.set_ban(member.id, reason="spam")

    async def is_hidden():
        return not await listed()

    await eventually(is_hidden)
    assert (await fresh.tournament(running.code)).tournament.unlisted
