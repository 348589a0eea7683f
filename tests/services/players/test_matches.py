"""Storing a match, and reading it and histories."""

import asyncio
import itertools

import grpc
import pytest

from bura.internal.v1 import archiving_pb2 as api
from bura.internal.v1.moderation_pb2 import RecordActionsRequest
from bura.v1 import admin_pb2
from bura_players.storage import schema
from bura_serving.calls.pages import token_after
from tests.support.archives import days_ago, finished, ids_of, new_account

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def refusal(call):
    with pytest.raises(grpc.RpcError) as raised:
        await call
    return raised.value.code().name


async def test_a_match_comes_back_as_it_was_given(archive):
    given = finished()
    await archive.store(given)
    found = await archive.get(given.match.table.id)
    assert (found.match, found.details) == (given.match, given.details)


@pytest.mark.parametrize("table_id", ["0" * 24, "", "\0", "'; DROP TABLE matches", "a" * 25])
async def test_an_unknown_match_is_not_found(archive, table_id):
    assert await refusal(archive.get(table_id)) == "NOT_FOUND"


async def test_replicas_given_the_same_matches_at_once_keep_each_once(start_archive):
    first = await start_archive()
    second = await start_archive(first.url)
    nino = new_account()
    given = [finished(nino, new_account()) for _ in range(60)]
    await asyncio.gather(*(r.StoreMatch(each) for each in given for r in (first, second, first)))
    assert sorted(ids_of(await second.results())) == sorted(ids_of(given))
    assert sorted(itertools.chain(*await first.history(nino))) == sorted(ids_of(given))


async def test_a_repeat_changes_nothing(archive):
    given = finished(rated=True)
    (table_id,) = await archive.store(given)
    first = await archive.get(table_id)
    given.match.table.players[0].name = "Another"
    await archive.store(given)
    assert await archive.get(table_id) == first
    assert first.match.rating_changes[0] > 0 > first.match.rating_changes[1]


async def test_a_match_is_confirmed_only_after_the_window(start_archive, sql):
    archive, given = await start_archive(retry_window=100), finished()
    question, stored = (
        api.ConfirmMatchRequest(table_id=given.match.table.id),
        schema.matches.matches,
    )

    def age(seconds):
        older = stored.c.archived_ms - seconds * 1000
        sql(archive.url).execute(stored.update().values(archived_ms=older))

    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        await archive.ConfirmMatch(question)
    assert (await archive.StoreMatch(given)).confirm_after_ms == 100_000
    age(40)
    assert 0 < (await archive.ConfirmMatch(question)).confirm_after_ms <= 60_000
    age(60)
    assert not (await archive.ConfirmMatch(question)).confirm_after_ms


@pytest.mark.parametrize(
    "spoil",
    [
        lambda given: setattr(given.match.table, "id", "not hexadecimal"),
        lambda given: given.match.ClearField("finished_at"),
        lambda given: setattr(given.match.finished_at, "seconds", 2**62),
        lambda given: given.match.table.ClearField("players"),
        lambda given: setattr(given.match.table.players[0], "account_id", "a\0b"),
        lambda given: given.match.rating_changes.append(1),
        lambda given: given.ClearField("details"),
        lambda given: setattr(given.details, "record_json", "[1]"),
        lambda given: setattr(given.details, "record_json", '{"players": 3}'),
    ],
)
async def test_a_bad_match_is_refused(archive, spoil):
    spoil(given := finished())
    assert await refusal(archive.store(given)) == "INVALID_ARGUMENT"


async def test_a_match_may_have_up_to_4_mb(archive):
    given = finished()
    given.details.log = bytes(4_000_000)
    (table_id,) = await archive.store(given)
    assert len((await archive.get(table_id)).details.log) == 4_000_000
    given.details.log = bytes(4_200_000)
    assert await refusal(archive.store(given)) == "RESOURCE_EXHAUSTED"


async def test_every_filter_gives_full_pages_newest_first(archive):
    nino, rivals, start = new_account(), [new_account(), new_account(), ""], days_ago(2)
    kinds = itertools.product(rivals, (1, 2), (False, True), (False, True), (0, None))
    given = [  # Three at a time end in the same millisecond.
        finished(
            nino, rival, at=start + n // 3, variant=variant, rated=rated, public=public, winner=won
        )
        for n, (rival, variant, rated, public, won) in enumerate(kinds)
    ]
    await asyncio.gather(*map(archive.StoreMatch, given))
    newest_first = sorted(
        (each.match for each in given),
        key=lambda match: (match.finished_at.ToMilliseconds(), match.table.id),
        reverse=True,
    )
    for rival, variant, rated, public_only, unscored in itertools.product(
        ("", rivals[1]), (0, 2), (None, False, True), (False, True), (False, True)
    ):
        wanted = ids_of(
            match
            for match in newest_first
            if rival in ("", match.table.players[1].account_id)
            and variant in (0, match.table.rules.variant)
            and rated in (None, match.table.rated)
            and (match.table.public or not public_only)
            and (match.result.HasField("winning_side") or unscored)
        )
        pages = await archive.history(
            nino,
            page_size=4,
            opponent_id=rival,
            variant=variant or None,
            is_rated=rated,
            is_public=public_only or None,
            is_scored=None if unscored else True,
        )
        assert pages == [wanted[at : at + 4] for at in range(0, len(wanted), 4)]


async def test_a_partner_is_not_an_opponent(archive):
    seats = [new_account() for _ in range(4)]
    stored = await archive.store(finished(*seats, variant=3))
    for seat, other in itertools.product(range(4), repeat=2):
        pages = await archive.history(seats[seat], opponent_id=seats[other])
        assert pages == [stored if (seat - other) % 2 else []]


async def test_a_match_that_arrives_between_pages_shifts_none(archive):
    nino = new_account()
    stored = await archive.store(*(finished(nino, "", at=days_ago(n + 1)) for n in range(4)))
    first = await archive.ListMatchesOfPlayer(
        admin_pb2.ListMatchesOfPlayerRequest(account_id=nino, page_size=2)
    )
    await archive.store(finished(nino, "", at=days_ago(0)))
    assert await archive.history(nino, page_token=first.next_page_token) == [stored[2:]]


@pytest.mark.parametrize(
    "asked",
    [
        {"account_id": ""},
        {"account_id": "a\0"},
        {"account_id": "a" * 20, "page_token": "?"},
        {"account_id": "a" * 20, "page_token": token_after(b"short")},
    ],
)
async def test_a_bad_request_for_history_is_refused(archive, asked):
    request = admin_pb2.ListMatchesOfPlayerRequest(**asked)
    assert await refusal(archive.ListMatchesOfPlayer(request)) == "INVALID_ARGUMENT"


async def test_the_audit_log_keeps_each_entry_once_and_pages_by_time(start_archive):
    archive, nino = await start_archive(), new_account()
    entries = [
        {
            "id": f"entry {n}",
            "made_at": {"seconds": 1_800_000_000 + n // 2},
            "action": "ban",
            "account_id": nino if n % 2 else "",
            "detail": "a\0b",
        }
        for n in range(7)
    ]
    await archive.RecordActions(RecordActionsRequest(entries=entries[:5] * 2))
    again = [each | {"detail": "changed"} for each in entries[:5]] + entries[5:]
    await archive.RecordActions(RecordActionsRequest(entries=again))
    for account_id, numbers in (("", range(6, -1, -1)), (nino, (5, 3, 1))):
        asked, listed = admin_pb2.ListAuditLogRequest(page_size=2, account_id=account_id), []
        while not listed or asked.page_token:
            page = await archive.ListAuditLog(asked)
            listed += page.entries
            asked.page_token = page.next_page_token
        assert [(e.id, e.detail) for e in listed] == [(f"entry {n}", "a\0b") for n in numbers]
    for bad in ([{"id": "x"}], entries * 15):
        request = RecordActionsRequest(entries=bad)
        assert await refusal(archive.RecordActions(request)) == "INVALID_ARGUMENT"
