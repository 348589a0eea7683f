"""Downloads, erasing and backups cover every kind of key. SQL has test_every_table.py."""

import asyncio
import json
import re
from fnmatch import fnmatchcase
from string import Formatter

import pytest

from bura_matchmaker.keys import TOURNAMENT_SCRIPT_KEYS
from bura_rules.replay import replay
from bura_serving.calls.text import ERASED_NAME
from bura_table.storage.keys import SHARD_KEYS, table_keys
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import resigned_match, seat_together
from tests.support.processes import ROOT, bura
from tests.support.redis_servers import local_redis
from tests.support.stored_keys import contents_of
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]

LIVE = "left out of a download, since it belongs to a table or a search that is live"
BOOKKEEPING = "nothing that a player wrote or did"


def alike(place, start, names):
    return {start + name: place for name in names.split()}


KNOWN_KEYS = {
    "bura:account:*": "account",
    "bura:name:*": "account",
    "bura:skeleton:*": "account",
    "bura:external:*": "account",
    "bura:guests:*": "account",
    "bura:history:*": "matches",
    **alike("standings", "bura:{standings-*}:", "standings opponents *board applied:*"),
    "bura:{pairing}:relations": "contacts",
    **alike("tournaments", "bura:{pairing}:tournament-", "plans lists entries roster ranks"),
    **alike("tournaments", "bura:{tournaments}:", "lists summaries standings:*"),
    **alike(LIVE, "bura:{pairing}:tournament-", "waiting tables"),
    **alike(BOOKKEEPING, "bura:", "{pairing}:tournament-due {tournaments}:shelved"),
    **alike("matches", "bura:{tables-*}:*:", "log archive damaged"),
    **alike("reports", "bura:{reports}:", "order texts"),
    **alike("operator_actions", "bura:{audit}:", "matchmaker table"),
    **alike(LIVE, "bura:{tables-*}:*:", "chat presence"),
    **alike(LIVE, "bura:{tables-*}:", "outbox house-outbox"),
    **alike(LIVE, "bura:{pairing}:", "tickets waiting partners bookings seats listed invitation:*"),
    **alike(LIVE, "bura:{pairing}:", "house-bookings house-listed involved members open"),
    **alike(BOOKKEEPING, "bura:{pairing}:", "reviews present online bots strikes waits"),
    **alike(BOOKKEEPING, "bura:{pairing}:", "expiries checks house-checks state wake:*"),
    **alike(BOOKKEEPING, "bura:{tables-*}:", "clock deadlines house-deadlines archive-outbox"),
    **alike(BOOKKEEPING, "bura:{tables-*}:*:", "delivered channel"),
    **alike(BOOKKEEPING, "bura:{format}:", "version fence swapping emptied archive hold backup"),
    **alike(BOOKKEEPING, "bura:{erasures}:", "erased deleted removed"),
    **alike(BOOKKEEPING, "bura:", "{format-*}:witness staged:* throttle:* {revocations}:list"),
    **alike(BOOKKEEPING, "bura:", "{guests}:indexed {histories}:unmoved {standings}:checks"),
}
"""Where a download has each kind of key's data. Add a kind only once erasing covers it too."""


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
    assert len(starts) > 15
    for start in starts:
        assert any(known.startswith(start.rstrip("{")) for known in KNOWN_KEYS), start
    for key in (*TOURNAMENT_SCRIPT_KEYS, *SHARD_KEYS[0], *table_keys("a" * 24)[2:]):
        assert is_known(key), key


@pytest.fixture
async def busy(brisk_services, guests, operator, exits):
    """A player who was once banned and has been everywhere, and their opponent."""
    admin, (player, other) = await operator(brisk_services), await guests(brisk_services, 2)
    await player.sign_in_as_guest(name := unique_name("ერთი"))
    await player.register(name, PASSWORD)
    await admin.set_ban(name, reason=f"{name} was rude")
    await admin.set_ban(name, False)
    await player.sign_in(name, PASSWORD)
    own, theirs = await seat_together([player, other], house={"molodka": True})
    over = await resigned_match([player, other], rated=True)
    await own.say(f"I am {name}")
    await own.report(theirs.seat, f"signed {name}")
    await theirs.report(own.seat, "their note")
    await player.invite()
    called_off = await admin.tournaments.schedule("Called off", length=600)
    for tournament in (called_off, await player.create_tournament("Their own", length=600)):
        await player.join_tournament(tournament.code)
    await admin.tournaments.cancel(called_off.code)
    await player.follow(other.credentials.account.id)
    waiting = []
    searching = asyncio.create_task(player.find_match(clock=(597, 597), on_waiting=waiting.append))
    exits.push_async_callback(asyncio.gather, searching, return_exceptions=True)
    exits.callback(searching.cancel)
    await eventually(lambda: waiting)
    return admin, player.credentials.account, other, over, own


@pytest.mark.redis_layout
async def test_a_download_has_every_kind_of_data_and_no_secret(brisk_services, busy):
    admin, account, other, over, live = busy
    stored = await contents_of(brisk_services.redis)
    assert [key for key in stored if not is_known(key)] == []

    download = await admin.download_data(account.id)
    assert all(download[place] for place in set(KNOWN_KEYS.values()) - {LIVE, BOOKKEEPING})
    assert [each["record"] for each in download["matches"]] == [await other.get_record(over.id)]
    assert [each["note"] for each in download["reports"]] == [f"signed {account.name}"]
    password_hash = json.loads(stored[f"bura:account:{{{account.id}}}"])["password"]
    assert password_hash not in json.dumps(download)
    own = await other.download_data()
    assert [each["table"]["id"] for each in own["matches"]] == [over.id] != [live.id]


@pytest.mark.redis_layout
async def test_erasing_leaves_the_name_nowhere(brisk_services, busy):
    admin, account, other, over, live = busy

    async def keys_with_the_name():
        forms = account.name.encode(), json.dumps(account.name)[1:-1].encode()
        stored = await contents_of(brisk_services.redis)
        return [key for key, value in stored.items() if any(form in value for form in forms)]

    async def is_done():
        return not await admin.is_erasing(account.id)

    assert len(await keys_with_the_name()) >= 5
    await admin.erase(account.name)
    await eventually(is_done)
    assert await keys_with_the_name() == []
    for table in (over, live):
        record = await other.get_record(table.id)
        assert record["players"][table.seat]["name"] == ERASED_NAME
        assert replay(record).match.is_over
    shown = [each async for each in other.history()]
    shown += [each async for each in admin.reports(account.id)]
    assert [ERASED_NAME in [p.name for p in each.table.players] for each in shown] == [True] * 4
    assert [each.detail async for each in admin.audit_log(account.id)] == ["", "", ""]
    assert (await other.register(account.name, PASSWORD)).name == account.name


@pytest.mark.redis_layout
async def test_a_backup_has_every_kind_of_key(brisk_services, busy, tmp_path):
    async def kinds_in(redis):
        keys = await redis.keys()
        return {each for each in KNOWN_KEYS if any(fnmatchcase(key, each) for key in keys)}

    async def run(*words, redis):
        done = await asyncio.to_thread(
            bura, "admin", *words, "--only", "redis", redis_url=redis.url
        )
        assert done.returncode == 0, done.stderr

    before = await kinds_in(brisk_services.redis)
    await run("backup", tmp_path / "file", redis=brisk_services.redis)
    throughout = before & await kinds_in(brisk_services.redis)
    async with local_redis("single", tmp_path) as empty:
        await run("restore", tmp_path / "file", redis=empty)
        missing = throughout - await kinds_in(empty)
    assert len(throughout) > 15
    assert all(each.startswith("bura:{format") for each in missing)
