"""Redis holds only live play, and a deleted name leaves it. SQL has test_every_table.py."""

import asyncio
import json
import re
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase
from string import Formatter

import pytest

from bura_matchmaker.keys import TOURNAMENT_SCRIPT_KEYS
from bura_rules.replay import replay
from bura_serving.calls.text import ERASED_NAME
from bura_table.storage.keys import SHARD_KEYS, table_keys
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import resigned_match, view_where
from tests.support.processes import ROOT
from tests.support.stored_keys import contents_of, rows_of
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


def under(start, names):
    return [start + name for name in names.split()]


KNOWN_KEYS = [
    *under("bura:{tables-*}:*:", "log archive damaged presence chat mutes options seen channel"),
    *under("bura:{tables-*}:", "clock deadlines matchmaker-outbox archive-outbox"),
    *under("bura:{pairing}:", "tickets waiting partners expiries bookings seats listed checks"),
    *under("bura:{pairing}:", "invitation:* invitations-of:* involved members open reviews"),
    *under("bura:{pairing}:", "present online bots strikes waits state rated-changes wake:*"),
    *under("bura:{pairing}:", "feed blocks blocks-next account-checks entrant-names"),
    *under("bura:{pairing}:tournament-", "plans lists entries roster ranks waiting tables"),
    *under("bura:{pairing}:tournament-", "due versions counts"),
    *under("bura:", "{format}:* {format-*}:witness throttle:* {revoked}:* {audit}:outbox"),
]
"""Add a kind only if nobody would miss it next week, and once erasing covers it."""
ONLY_RECOGNISED = "bura:account:*"
"""By which services tell an earlier release's data."""


def is_known(key):
    return any(fnmatchcase(key, pattern) for pattern in KNOWN_KEYS)


def start_of(f_string):
    """Up to its first field."""
    start = ""
    for text, field, *_ in Formatter().parse(f_string):
        start += text
        if field is not None:
            break
    return start


def test_every_key_that_the_source_names_is_known():
    """By how its name starts, and in full for those that are listed together."""
    sources = [*ROOT.glob("services/*/bura_*/**/*.py"), *ROOT.glob("libs/*/bura_*/**/*.py")]
    starts = {
        start_of(name) if f else name
        for path in sources
        for f, name in re.findall(r'(f?)"(bura:[^" *]+)"', path.read_text())
    }
    assert len(starts) > 6
    for start in starts - {ONLY_RECOGNISED}:
        assert is_known(start) or any(each.startswith(start.rstrip("{")) for each in KNOWN_KEYS)
    for key in (*TOURNAMENT_SCRIPT_KEYS, *SHARD_KEYS[0], *table_keys("a" * 24)[2:]):
        assert is_known(key), key


def rows_in(services):
    return rows_of(services.players[0].settings["database_url"])


@pytest.fixture
async def services(deploy):
    return await deploy()


@pytest.fixture
async def busy(services, guests, operator, exits):
    """A player who was once banned and has been everywhere, and their opponent."""
    admin, (player, other) = await operator(services), await guests(services, 2)
    await player.sign_in_as_guest(name := unique_name("ერთი"))
    await player.register(name, PASSWORD)
    await admin.set_ban(name, reason=f"{name} was rude")
    await admin.set_ban(name, False)
    await player.sign_in(name, PASSWORD)
    invitation = await player.invite(house={"molodka": True})  # With no clock, it holds nobody.
    own, theirs = await asyncio.gather(
        invitation.table(), (await other.join_invitation(invitation.code)).table()
    )
    await view_where(own, lambda view: view.hand_number)
    over = await resigned_match([player, other], rated=True)
    await own.say(f"I am {name}")
    await own.report(theirs.seat, f"signed {name}")
    await theirs.report(own.seat, "their note")
    await player.invite()
    called_off = await admin.tournaments.schedule("Called off", length=600)
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    their_own = await player.create_tournament("Their own", length=600, starts_at=tomorrow)
    for tournament in (called_off, their_own):
        await player.join_tournament(tournament.code)
    await admin.tournaments.cancel(called_off.code)
    await eventually(lambda: rows_in(services)["tournaments"])
    await player.follow(other.credentials.account.id)
    waiting = []
    searching = asyncio.create_task(player.find_match(clock=(597, 597), on_waiting=waiting.append))
    exits.push_async_callback(asyncio.gather, searching, return_exceptions=True)
    exits.callback(searching.cancel)
    await eventually(lambda: waiting)
    return admin, player.credentials.account, other, over, own


@pytest.mark.redis_layout
async def test_a_download_has_all_but_secrets_and_outlasts_a_wiped_redis(services, busy):
    admin, account, other, over, live = busy
    stored = await contents_of(services.redis)
    assert [key for key in stored if not is_known(key)] == []

    download = await admin.download_data(account.id)
    assert [part for part in download if not download[part]] == ["shares"]
    assert len(download["tournaments"]) == 2
    assert [each["record"] for each in download["matches"]] == [await other.get_record(over.id)]
    assert [each["note"] for each in download["reports"]] == [f"signed {account.name}"]
    assert b"$argon2" in b"".join(rows_in(services)["accounts"])
    assert "$argon2" not in json.dumps(download)
    own = await other.download_data()
    assert [each["table"]["id"] for each in own["matches"]] == [over.id] != [live.id]

    # With Redis wiped, only the matches in play are lost.
    for node in await services.redis.primaries():
        await node.do("FLUSHALL")

    async def is_the_same():
        again = await admin.download_data(account.id)
        apart = {"made_at": None, "operator_actions": None}  # A download is such an action.
        assert again | apart == download | apart
        return True

    await eventually(is_the_same, ignoring=AssertionError)
    assert await other.sign_in(account.name, PASSWORD) == account
    assert not await other.live_tables()


@pytest.mark.redis_layout
@pytest.mark.parametrize("by", ["an operator", "its owner"])
async def test_a_deleted_name_leaves_every_answer_at_once_and_then_both_stores(
    services, busy, guests, by
):
    admin, account, other, over, live = busy

    async def places_with_the_name():
        forms = account.name.encode(), json.dumps(account.name)[1:-1].encode()
        rows = {table: b" ".join(each) for table, each in rows_in(services).items()}
        stored = await contents_of(services.redis) | rows
        return [key for key, value in stored.items() if any(form in value for form in forms)]

    async def is_done():
        return not await admin.is_erasing(account.id)

    assert len(await places_with_the_name()) >= 10
    if by == "an operator":
        await admin.erase(account.name)
    else:
        (owner,) = await guests(services, 1)
        await owner.sign_in(account.name, PASSWORD)
        await owner.delete_account(PASSWORD)
    for table in (over, live):
        record = await other.get_record(table.id)
        assert record["players"][table.seat]["name"] == ERASED_NAME
        assert replay(record).match.is_over
    answers = [await admin.inspect_table(live.id), await other.leaderboard("five-card")]
    for listed in (other.history(), other.public_tables(), admin.tables(), admin.reports()):
        answers += [each async for each in listed]
    assert not [each for each in answers if account.name.encode() in each.SerializeToString()]

    await eventually(is_done)
    assert await places_with_the_name() == []
    shown = [each async for each in other.history()]
    shown += [each async for each in admin.reports(account.id)]
    assert [ERASED_NAME in [p.name for p in each.table.players] for each in shown] == [True] * 4
    assert {each.detail async for each in admin.audit_log(account.id)} == {""}
    assert (await other.register(account.name, PASSWORD)).name == account.name
