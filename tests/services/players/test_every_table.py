"""Downloads, erasing and backups cover every SQL table that the migrations make."""

import asyncio
import json
import os
import zlib
from contextlib import suppress

import grpc
import pytest
from sqlalchemy import MetaData, select

from bura.internal.v1 import archiving_pb2 as api
from bura.internal.v1.tournament_data_pb2 import StoreTournamentRequest
from bura_cli.hosting.children import free_port
from bura_players.backups.dump_format import frame
from bura_players.storage.schema import metadata
from bura_serving.calls.text import ERASED_NAME
from tests.support.archives import WEBHOOK_SECRET, days_ago, finished, ids_of, new_account

pytestmark = [pytest.mark.database, pytest.mark.extended]

NAME, REASON = "Nino Beridze", "told Giorgi her address"

# For a new table: give it rows in `filled`, make ExportPlayer and EraseAccount reach it if it says
# anything of a player, and list it here with the field of ExportPlayerResponse that has its rows.
DOWNLOADED_AS = {
    "matches": "match",
    "match_details": "match",
    "history": "match",
    "audit_entries": "audit_entry",
    "progress": "progress",
    "puzzle_entries": "puzzle",
    "puzzle_ratings": "puzzle_standing",
}
DOWNLOADED_BY_THE_MATCHMAKER = {"tournaments", "tournament_entries", "tournament_lists"}
"""They hold no names. tests/services/tournaments checks that a download has them."""
SAYS_NOTHING_OF_A_PLAYER = {
    "head",
    "reviews",
    "webhook_deliveries",
    "early_rating_changes",
    "erased_accounts",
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
    return api.AppendAuditEntriesRequest(entries=[entry | {"account_id": account_id}])


@pytest.fixture
async def filled(start_archive):
    """An archive with rows in every table. `nino` has more matches than any batch."""
    archive = await start_archive()
    archive.nino = new_account()
    archive.given = [match_of(archive.nino, at=days_ago(n + 1)) for n in range(60)]
    archive.given[0].match.result.ClearField("winning_side")
    await asyncio.gather(*map(archive.store, archive.given))
    await asyncio.gather(*map(archive.review, ids_of(archive.given)))
    await archive.attempt(archive.nino, "0123abcd")
    await archive.StoreTournament(tournament_won_by(archive.nino))
    nowhere = f"http://127.0.0.1:{free_port()}"
    with_webhook = await start_archive(
        archive.url, webhook_urls=nowhere, webhook_secret=WEBHOOK_SECRET
    )
    await with_webhook.store(finished())
    await with_webhook.stop()
    await archive.AppendAuditEntries(ban_of(archive.nino, "first"))
    early = [{"table_id": "0" * 24, "changes": [1, -1]}]
    await archive.StoreRatingChanges(api.StoreRatingChangesRequest(matches=early))
    await archive.erase(new_account())
    return archive


@pytest.fixture
def contents(sql):
    """Every row of every table that the database itself lists."""

    def read(archive):
        connection, found = sql(archive.url), MetaData()
        found.reflect(connection, only=lambda name, _: name != "alembic_version")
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


async def download(archive, account_id):
    request = api.ExportPlayerRequest(account_id=account_id)
    return [each async for each in archive.ExportPlayer(request)]


async def test_every_table_is_known_and_a_download_has_all_about_a_player(filled, contents):
    stored = contents(filled)
    downloaded = {*DOWNLOADED_AS, *DOWNLOADED_BY_THE_MATCHMAKER}
    assert set(stored) == set(metadata.tables) == {*downloaded, *SAYS_NOTHING_OF_A_PLAYER}
    assert all(stored.values()), "every table needs rows, or these tests prove nothing of it"
    assert tables_with(filled.nino, stored) == downloaded

    parts = await download(filled, filled.nino)
    assert {each.WhichOneof("kind") for each in parts} == set(DOWNLOADED_AS.values())
    matches, ban = parts[: len(filled.given)], parts[-1]
    assert [each.progress.table_id for each in parts if each.HasField("progress")] == ids_of(
        filled.given
    )
    assert len({each.puzzle.puzzle_id for each in parts if each.HasField("puzzle")}) == 61
    assert ids_of(each.match for each in matches) == ids_of(filled.given)
    assert matches[0].match.details.record_json == filled.given[0].details.record_json
    assert not matches[0].match.details.log
    assert ban.audit_entry.detail == REASON


async def test_erasing_leaves_no_name_even_in_what_arrives_later(filled, contents):
    assert tables_with(NAME, contents(filled))
    assert tables_with(REASON, contents(filled))
    await filled.erase(filled.nino)
    late, _ = await filled.store(match_of(filled.nino), filled.given[0])
    await filled.review(late)
    await filled.attempt(filled.nino, "4567abcd")
    of_the_trainer = {"progress", "puzzle_entries", "puzzle_ratings"}
    assert not tables_with(filled.nino, contents(filled)) & of_the_trainer
    await filled.AppendAuditEntries(ban_of(filled.nino, "second"))
    assert not tables_with(NAME, contents(filled)) | tables_with(REASON, contents(filled))

    given = filled.given[-1]
    found = await filled.get(given.match.table.id)
    names = [given.match.table.players[0].name, ERASED_NAME]
    assert [each.name for each in found.match.table.players] == names
    assert [each["name"] for each in json.loads(found.details.record_json)["players"]] == names
    assert found.details.log == given.details.log


async def test_a_dump_restores_every_table_here_and_on_sqlite(
    filled, start_archive, contents, tmp_path
):
    dump = await filled.dump()
    for url in (None, f"sqlite:///{tmp_path}/other.sqlite"):
        empty = await start_archive(url)
        answer = await empty.load(dump, piece_bytes=999)
        assert contents(empty) == contents(filled)
        assert {each.table: each.rows for each in answer.counts} == {
            name: len(rows) for name, rows in contents(filled).items()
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
    await filled.erase(filled.nino)
    while response := await stream.read():
        pieces.append(response.piece)
    await (empty := await start_archive()).load(b"".join(pieces))
    assert contents(empty) == before


async def test_a_load_that_is_refused_or_dropped_changes_nothing(filled, contents):
    dump = await filled.dump()
    await filled.erase(filled.nino)
    before, middle = contents(filled), len(dump) // 2
    flipped = dump[:middle] + bytes([dump[middle] ^ 1]) + dump[middle + 1 :]
    for bad, words in (
        (flipped, "is damaged"),
        (dump[:middle], "is cut short"),
        (b"", "is cut short"),
        (dump + dump, "goes on after its end"),
        (frame({"revision": "9999"}), "is from a later release"),
        (frame({"revision": "0001"}) + frame({"counts": {"matches": 1}}), "lacks some rows"),
    ):
        with pytest.raises(grpc.RpcError, match=words):
            await filled.load(bad, replace=True)
    with pytest.raises(grpc.RpcError, match="already holds data"):
        await filled.load(dump)

    call = filled.LoadTables()
    for step in ({"begin": {"replace": True}}, {"piece": dump}, {"finish": True}):
        await call.write(api.LoadTablesRequest(**step))
    await call.read()
    assert (await call.read()).unerased_account_ids == [filled.nino]
    assert len(await filled.results()) == 61
    call.cancel()
    await filled.store(filled.given[0])  # It waits for the load's lock.
    assert contents(filled) == before
