"""Downloads, erasing and backups cover every SQL table that the migrations make."""

import asyncio
import json
import os
import zlib
from contextlib import suppress

import grpc
import pytest
from sqlalchemy import MetaData, select

from bura.internal.v1 import backup_pb2 as api
from bura.internal.v1.directory_pb2 import StoreRelationRequest
from bura.internal.v1.moderation_pb2 import RecordActionsRequest, StoreReportRequest
from bura.internal.v1.screening_pb2 import StoreEvidenceRequest, StoreQuestionsRequest
from bura.internal.v1.tournament_data_pb2 import StoreTournamentRequest
from bura.v1 import moderation_pb2
from bura.v1.lobby_pb2 import RELATION_BLOCK
from bura_cli.hosting.children import free_port
from bura_players.accounts import links, sign_in_links, terms
from bura_players.accounts import rows as accounts
from bura_players.accounts.faces import set_face
from bura_players.backups.dump_format import FrameReader, frame
from bura_players.matches import pruning
from bura_players.privacy import erasing
from bura_players.privacy.download import Download
from bura_players.storage.dialects import upsert
from bura_players.storage.schema import metadata
from bura_players.storage.schema.matches import shares
from bura_players.storage.schema.moderation import staff
from bura_players.storage.schema.tournaments import scheduled_entries, scheduled_tournaments
from bura_players.tournaments import disqualified
from bura_serving.calls.text import ERASED_NAME
from tests.backups.operating import until_cleared
from tests.support.archives import WEBHOOK_SECRET, days_ago, finished, ids_of, new_account
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]

NAME, REASON = "Nino Beridze", "told Giorgi her address"

# For a new table: give it rows in `filled`, make downloads and erasing reach it if it says anything
# of a player, and list it here with the part of a download that has its rows.
DOWNLOADED_AS = {
    "accounts": "account",
    "sign_ins": "account",
    "faces": "account",
    "accepted_terms": "account",
    "sign_in_links": "account",
    "shares": "shares",
    "standings": "standings",
    "contacts": "contacts",
    "reports": "reports",
    "report_seats": "reports",
    "matches": "matches",
    "match_details": "matches",
    "history": "matches",
    "audit_entries": "operator_actions",
    "progress": "trainer",
    "puzzle_entries": "trainer",
    "puzzle_ratings": "trainer",
    **dict.fromkeys(
        ("staff", "sanctions", "notices", "account_links", "active_days"), "moderation"
    ),
    **dict.fromkeys(("screenings", "screening_scores", "coach_questions"), "moderation"),
}
DOWNLOADED_FROM_THE_MATCHMAKER = {
    "tournaments",
    "tournament_entries",
    "tournament_lists",
    "scheduled_entries",
    "disqualifications",
}
"""They hold no names. tests/services/tournaments checks that a download has them."""
THE_FEED = {"changes"}
"""For eight days it repeats, by id, what the others say."""
SAYS_NOTHING_OF_A_PLAYER = {
    *("head", "store", "score_counts", "reviews", "webhook_deliveries", "pruned_matches"),
    *("scheduled_tournaments", "throttles", "last_backup", "restore_lease", "past_epochs"),
    *("announcements", "blocked_words", "daily_counts", "unscreened_matches"),
    *("erased_accounts", "dropped_accounts"),  # Only of those who are gone.
}
NOT_BACKED_UP = {"throttles", "sign_in_links", "last_backup", "restore_lease"}
ADDED_TO_BY_A_RESTORE = {"audit_entries", "past_epochs", "store"}
KEPT_BY_ID_AFTER_ERASING = {
    *("matches", "match_details", "history", "audit_entries", "reports", "report_seats"),
    *("tournaments", "tournament_entries", "tournament_lists", "changes", "erased_accounts"),
    "disqualifications",
}


def match_of(account_id, **options):
    given = finished(new_account(), account_id, **options)
    record = json.loads(given.details.record_json)
    given.match.table.players[1].name = record["players"][1]["name"] = NAME
    given.details.record_json = json.dumps(record)
    return given


def tournament_won_by(account_id):
    players, time = [{"account_id": account_id}], {"seconds": 2_000_000_000}
    tournament = {"id": "0" * 12, "options": {"starts_at": time}, "finish_by": time}
    return StoreTournamentRequest(
        tournament=tournament | {"winners": players}, standings=[{"place": 1, "players": players}]
    )


def ban_of(account_id, entry_id):
    entry = {"id": entry_id, "made_at": {"seconds": 1}, "action": "ban", "detail": REASON}
    return RecordActionsRequest(entries=[entry | {"account_id": account_id}])


def report_by(given):
    report = {"table": given.match.table, "reporter_seat": 1, "note": REASON}
    return StoreReportRequest(report=report)


def schedule_with(connection, account_id):
    tournament = {"id": "1" * 12, "version": 1, "summary": b""}
    entry = {"tournament_id": "1" * 12, "account_id": account_id, "number": 0, "partner_digest": ""}
    connection.execute(scheduled_tournaments.insert(), tournament)
    connection.execute(scheduled_entries.insert(), entry)
    disqualified.store(connection, "0" * 12, account_id, True)


async def moderate(archive, account_id):
    role = {
        "account_id": account_id,
        "role": 1,
        "granted_ms": 1,
        "totp_key": b"key",
        "used_step": 0,
    }
    await archive.database.write(upsert, staff, [role])
    warning = moderation_pb2.ImposeSanctionRequest(account=account_id, kind=1, reason=REASON)
    await archive.ImposeSanction(warning)
    news = {"texts": {"en": "Down at 23:00"}, "ends_at": {"seconds": 4_000_000_000}}
    await archive.CreateAnnouncement(moderation_pb2.CreateAnnouncementRequest(announcement=news))
    await archive.SetBlockedWords(moderation_pb2.SetBlockedWordsRequest(words=["dunce"]))
    screened = StoreEvidenceRequest(table_id=ids_of(archive.given)[1], seats=[{}, {}])
    await archive.StoreEvidence(screened)
    question = {"digest": "d", "account_id": account_id, "asked_at": {"seconds": 4_000_000_000}}
    await archive.StoreQuestions(StoreQuestionsRequest(questions=[question]))
    await eventually(lambda: archive.database.read(links.own, account_id))


@pytest.fixture
async def filled(start_archive):
    """A database with rows in every table. `nino` has more matches than any batch."""
    archive = await start_archive()
    empty = await archive.dump()
    await archive.new_guest()
    await archive.load(empty, replace=True)
    nino = archive.nino = (await archive.new_guest(NAME)).account.id
    other = (await archive.new_guest()).account.id
    archive.given = [match_of(nino, at=days_ago(n + 1), rated=True) for n in range(60)]
    archive.given[0].match.result.ClearField("winning_side")
    await asyncio.gather(*map(archive.store, [*archive.given, finished(at=days_ago(99))]))
    assert [n async for n in pruning.prune(archive.database, pruning.finished_before(days_ago(90)))]
    await asyncio.gather(*map(archive.review, ids_of(archive.given)))
    await archive.attempt(nino, "0123abcd")
    await archive.database.write(set_face, nino, 3)
    await archive.database.write(terms.accept, nino, "first", 1000)
    account = await archive.database.read(accounts.get, nino)
    await archive.database.write(sign_in_links.add, account, "", days_ago(-1))
    shared = {"account_id": nino, "table_id": ids_of(archive.given)[0], "hand": 0, "moves": 0}
    shared |= {"position": 1, "code": "c" * 32, "created_ms": 1}
    await archive.database.write(upsert, shares, [shared])
    await archive.StoreTournament(tournament_won_by(nino))
    await archive.database.write(schedule_with, nino)
    block = StoreRelationRequest(account_id=nino, other_id=other, relation=RELATION_BLOCK)
    await archive.StoreRelation(block)
    await archive.StoreReport(report_by(archive.given[1]))
    nowhere = f"http://127.0.0.1:{free_port()}"
    with_webhook = await start_archive(
        archive.url, webhook_urls=nowhere, webhook_secret=WEBHOOK_SECRET
    )
    await with_webhook.store(finished())
    await with_webhook.stop()
    await archive.RecordActions(ban_of(nino, "first"))
    await moderate(archive, nino)
    await erase_wholly(archive, new_account())
    await until_cleared(archive.url)
    return archive


async def erase_wholly(archive, account_id):
    """There is no live play here for an erasure to wait for."""

    def erase(connection):
        begun = erasing.begin(connection, account_id, days_ago(0))
        while not erasing.erase_some_names(connection, account_id):
            pass
        erasing.finish(connection, begun)

    await archive.database.write(erase)


@pytest.fixture
def contents(sql):
    """Every row of every table that the database itself lists."""

    def read(archive, but=()):
        connection, found = sql(archive.url), MetaData()
        found.reflect(connection, only=lambda name, _: name not in ("alembic_version", *but))
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in found.tables.items()
        }

    return read


def tables_with(text, contents):
    def as_bytes(value):
        with suppress(zlib.error, TypeError):
            return zlib.decompress(value)
        return value if isinstance(value, bytes) else str(value).encode()

    return {
        name
        for name, rows in contents.items()
        if any(text.encode() in as_bytes(value) for row in rows for value in row)
    }


class NoLivePlay:
    async def tournaments_of(self, account_id):
        for each in ():
            yield each


async def download(archive, account_id):
    account = await archive.database.read(accounts.get, account_id)
    pieces = Download(archive.database, NoLivePlay()).pieces(account)
    return json.loads("".join([piece async for piece in pieces]))


async def test_every_table_is_known_and_a_download_has_all_about_a_player(filled, contents):
    stored = contents(filled)
    about_a_player = {*DOWNLOADED_AS, *DOWNLOADED_FROM_THE_MATCHMAKER, *THE_FEED}
    assert set(stored) == set(metadata.tables) == {*about_a_player, *SAYS_NOTHING_OF_A_PLAYER}
    empty = {name for name, rows in stored.items() if not rows}
    assert empty == {"restore_lease"}, "a table needs rows, or these tests prove nothing of it"
    assert tables_with(filled.nino, stored) == about_a_player

    document = await download(filled, filled.nino)
    assert all(document[part] for part in DOWNLOADED_AS.values())
    assert all(document["moderation"].values())
    assert len(document["account"]["sign_ins"]) == len(document["account"]["sign_in_links"]) == 1
    accepted = {"version": "first", "accepted_at": "1970-01-01T00:00:01Z"}
    assert document["account"]["accepted_terms"] == accepted
    assert sum(each["played"] for each in document["standings"]) == 59
    trainer, matches = document["trainer"], document["matches"]
    assert [each["table_id"] for each in trainer["progress"]] == ids_of(filled.given)
    assert len({each["puzzle_id"] for each in trainer["puzzles"]}) == 61
    assert trainer["puzzle_standing"]["tried"] == 1
    assert [each["table"]["id"] for each in matches] == ids_of(filled.given)
    assert matches[0]["record"] == json.loads(filled.given[0].details.record_json)
    assert "log" not in matches[0]
    assert document["operator_actions"][0]["detail"] == document["reports"][0]["note"] == REASON


@pytest.mark.parametrize("is_restored", [False, True])
async def test_erasing_leaves_no_name_even_in_what_arrives_later(filled, contents, is_restored):
    assert tables_with(NAME, contents(filled))
    assert tables_with(REASON, contents(filled))
    dump = await filled.dump()
    await erase_wholly(filled, filled.nino)
    if is_restored:
        await filled.load(dump, replace=True)
        await until_cleared(filled.url)
        await eventually(lambda: not tables_with(NAME, contents(filled)))
    late, _ = await filled.store(match_of(filled.nino), filled.given[0])
    await filled.review(late)
    await filled.attempt(filled.nino, "4567abcd")
    await filled.RecordActions(ban_of(filled.nino, "second"))
    await filled.StoreReport(report_by(filled.given[2]))
    until_live_play_answers = {"standings"} if is_restored else set()
    left = tables_with(filled.nino, contents(filled))
    assert left == KEPT_BY_ID_AFTER_ERASING | until_live_play_answers
    assert not tables_with(NAME, contents(filled)) | tables_with(REASON, contents(filled))

    given = filled.given[-1]
    found = await filled.get(given.match.table.id)
    names = [given.match.table.players[0].name, ERASED_NAME]
    assert [each.name for each in found.match.table.players] == names
    assert [each["name"] for each in json.loads(found.details.record_json)["players"]] == names
    assert found.details.log == given.details.log


async def assert_restored(archive, contents, expected):
    await until_cleared(archive.url)
    found = contents(archive, but=NOT_BACKED_UP)
    assert found.pop("store")[0].id == expected["store"][0].id
    for name, rows in found.items():
        if name in ADDED_TO_BY_A_RESTORE:
            assert set(rows) > set(expected[name])
        else:
            assert rows == expected[name], name


async def test_a_dump_restores_every_table_here_and_on_sqlite(
    filled, start_archive, contents, tmp_path
):
    dump = await filled.dump()
    for url in (None, f"sqlite:///{tmp_path}/other.sqlite"):
        empty = await start_archive(url)
        answer = await empty.load(dump, piece_bytes=999)
        await assert_restored(empty, contents, expected := contents(filled, but=NOT_BACKED_UP))
        assert {each.table: each.rows for each in answer.counts} == {
            name: len(rows) for name, rows in expected.items()
        }
        newer = await empty.store(finished())
        assert ids_of(await empty.results())[-1:] == newer


async def test_a_dump_is_of_one_moment(filled, start_archive, contents):
    big = [finished() for _ in range(4)]
    for each in big:  # More than gRPC buffers, so the dump must wait for its reader.
        each.details.log = os.urandom(3_000_000)
    await filled.store(*big)
    before = contents(filled)
    stream = filled.DumpTables(api.DumpTablesRequest())
    pieces = [(await stream.read()).piece]
    await filled.store(finished())
    await erase_wholly(filled, filled.nino)
    while response := await stream.read():
        pieces.append(response.piece)
    await (empty := await start_archive()).load(b"".join(pieces))
    await assert_restored(empty, contents, before)


async def test_a_load_that_is_refused_or_dropped_changes_nothing(filled, contents):
    dump = await filled.dump()
    await erase_wholly(filled, filled.nino)
    before, middle = contents(filled), len(dump) // 2
    first = next(FrameReader().feed(dump))
    flipped = dump[:middle] + bytes([dump[middle] ^ 1]) + dump[middle + 1 :]
    for bad, words in (
        (flipped, "is damaged"),
        (dump[:middle], "is cut short"),
        (b"", "is cut short"),
        (dump + dump, "goes on after its end"),
        (frame({"revision": "9999"}), "is from a later release"),
        (frame(first) + frame({"counts": {"matches": 1}}), "lacks some rows"),
    ):
        with pytest.raises(grpc.RpcError, match=words):
            await filled.load(bad, replace=True)
    with pytest.raises(grpc.RpcError, match="already holds data"):
        await filled.load(dump)

    call = filled.LoadTables()
    for step in ({"begin": {"replace": True}}, {"piece": dump}, {"finish": True}):
        await call.write(api.LoadTablesRequest(**step))
    for _ in range(2):
        await call.read()
    assert len(await filled.results()) == 61
    call.cancel()
    await until_cleared(filled.url)
    assert contents(filled) == before
