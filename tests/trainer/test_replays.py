"""Replays, kept reviews, and the progress and mistakes that come of them."""

import ast
import asyncio
import re

import httpx
import pytest
from sqlalchemy import Table

from bura.v1 import coach_pb2, puzzle_pb2
from bura_cli.hosting.children import free_port
from bura_client.notation import cards_text, move_text
from bura_players.storage.schema import trainer as schema
from tests.support.accounts import unique_name
from tests.support.playing import leader_first, plain_move, play_out, refused, seat_together
from tests.support.processes import ROOT
from tests.support.stored_keys import rows_of
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def careless_match(client, variant="three-card", target=3, **terms):
    """Played at random against the computer. Returns its table, and the events that were seen."""
    table = await client.play_computer(variant, target=target, **terms)
    updates = await play_out(table)
    return table, [each.event for each in updates if each.HasField("event")]


async def arrival(client, table_id):
    async def is_listed():
        return table_id in (await client.trainer.progress()).unreviewed_table_ids

    await eventually(is_listed)


async def every_position(trainer, match, **options):
    hands = (await trainer.replay(match)).hands
    replays = [await trainer.replay(match, hand.number, **options) for hand in hands]
    assert [len(each.positions) for each in replays] == [hand.move_count + 1 for hand in hands]
    return [position for each in replays for position in each.positions]


@pytest.mark.parametrize("variant", ["three-card", "five-card", "two-vs-two"])
async def test_a_replay_from_a_seat_is_what_that_seat_was_sent(services, guests, variant):
    [client] = await guests(services, 1)
    table, events = await careless_match(client, variant)
    positions = await every_position(client.trainer, table.id)
    played = [event for event in events if event.WhichOneof("kind") != "seat_taken"]
    for event in played:
        event.view.ClearField("position")
    assert len(played) > len(positions) - 3  # A stream may begin just after the deal.
    assert [each.event for each in positions][-len(played) :] == played
    assert not any(each.held or each.stock for each in positions)
    outline = await client.trainer.replay(table.id)
    assert (outline.result, outline.hands[-1].score) == (table.view.match_result, table.view.score)
    assert outline.players[outline.seat].account_id == client.credentials.account.id


async def test_open_cards_and_the_review_line_up_with_the_record(services, guests):
    [client] = await guests(services, 1)
    table, _ = await careless_match(client)
    record = await client.get_record(table.id)
    positions = await every_position(client.trainer, table.id, seat=1, open_cards=True)
    at = {(each.hand, each.move): each for each in positions}
    for number, hand in enumerate(record["hands"], 1):
        assert [cards_text(each.cards).split() for each in at[number, 0].held] == hand["cards"]
        assert cards_text(at[number, 0].stock).split() == hand["stock"]
        for count, text in enumerate(hand["moves"], 1):
            made = at[number, count].event.move_made
            assert f"{made.move.seat} {move_text(made.move)}".startswith(text)
            assert all(len(draw.cards) == draw.count for draw in made.draws)
    assert not any(pile.unseen_count for each in positions for pile in each.event.view.piles)

    answer = await client.trainer.review(table.id)
    assert answer.review == await client.review(record)
    for decision in answer.review.decisions:
        before = at[decision.hand, decision.number - 1].event.view
        assert decision.seat in before.seats_to_act
        assert decision.seat != 1 or decision.move in before.legal_moves
    from_record = await every_position(client.trainer, record, seat=1, open_cards=True)
    assert [each.event.view for each in from_record] == [each.event.view for each in positions]


async def test_only_a_finished_match_that_one_may_read_is_shown(two_coaches, guests):
    player, stranger = await guests(two_coaches, 2)
    private, _ = await careless_match(player, target=1)
    public, _ = await careless_match(player, target=1, public=True)
    live = await player.play_computer(public=True)
    await arrival(player, private.id)
    assert (await player.trainer.review(private.id)).kept
    for ask in (stranger.trainer.replay, stranger.trainer.review):
        assert await ask(public.id)
        for reason, table_id in (
            ("NOT_YOUR_TABLE", private.id),
            ("MATCH_NOT_OVER", live.id),
            ("TABLE_NOT_FOUND", "0" * 24),
        ):
            with refused(reason):
                await ask(table_id)
    for reason, call in (
        ("MATCH_NOT_OVER", player.trainer.replay(live.id, open_cards=True)),
        ("MALFORMED_REQUEST", player.trainer.replay(public.id, 99)),
        ("MALFORMED_REQUEST", player.trainer.replay(public.id, seat=2)),
        ("MALFORMED_REQUEST", player.trainer.replay("")),
        ("BAD_RECORD", player.trainer.replay({"variant": "three-card"})),
    ):
        with refused(reason):
            await call


async def test_a_kept_review_feeds_both_players(two_coaches, guests):
    clients = await guests(two_coaches, 2)
    tables = await seat_together(clients, "three-card", target=7)
    leader = leader_first(tables, clients)[0]
    await leader.play(plain_move(leader.view))
    await asyncio.gather(*(play_out(table, seed) for seed, table in enumerate(tables)))
    table_id = tables[0].id
    await arrival(clients[1], table_id)
    forged = await clients[0].get_record(table_id)
    forged["hands"] = forged["hands"][:1]
    await clients[0].review(forged)
    assert not (await clients[0].trainer.progress()).matches

    first = await clients[0].trainer.review(table_id)
    assert first.kept
    assert first.review.decisions[-1].hand > 1
    assert await clients[1].trainer.review(table_id) == first
    for client, table in zip(clients, tables, strict=True):
        progress, own = await client.trainer.progress(), first.review.seats[table.seat]
        assert [each.table_id for each in progress.matches] == [table_id]
        assert not progress.unreviewed_table_ids
        total = progress.total
        assert total == progress.matches[0].total
        assert total.given_away == pytest.approx(own.given_away)
        assert total.given_away_per_decision == pytest.approx(own.given_away / total.decisions)
        assert total.decisions >= own.decisions
        assert (total.inaccuracies, total.mistakes, total.blunders) == (
            own.inaccuracies,
            own.mistakes,
            own.blunders,
        )
        assert progress.standing.mistakes_due <= min(10, own.mistakes + own.blunders)


async def test_mistakes_come_back_until_they_are_put_right(two_coaches, guests):
    client, other = await guests(two_coaches, 2)
    trainer = client.trainer
    while not (progress := await trainer.progress(review_recent=True)).puzzles or (
        progress.standing.mistakes_due < 4
    ):
        table, _ = await careless_match(client, target=7)
        await arrival(client, table.id)
    counted = [each for each in progress.kinds if each.decisions >= 5]
    weakest = max(counted, key=lambda each: each.given_away_per_decision).kind
    assert [each.kind for each in progress.puzzles] == [progress.weakest_kind] * 3 == [weakest] * 3
    assert not (await trainer.progress("five-card")).matches

    for left in reversed(range(progress.standing.mistakes_due)):
        puzzle = await trainer.next_mistake()
        source = puzzle.mistake
        assert source.label in (coach_pb2.LABEL_MISTAKE, coach_pb2.LABEL_BLUNDER)
        then = (await trainer.replay(source.table_id, source.hand)).positions[source.number - 1]
        assert (puzzle.view.cards, puzzle.view.trick) == (
            then.event.view.cards,
            then.event.view.trick,
        )
        with refused("PUZZLE_NOT_FOUND"):
            await other.trainer.puzzle(puzzle.id)
        failed = await trainer.attempt(puzzle.id, source.played)
        assert (failed.correct, failed.standing.mistakes_due) == (False, left + 1)
        solved = await trainer.attempt(puzzle.id, failed.solution.moves[0].move)
        assert (solved.correct, solved.standing.mistakes_due) == (True, left)
        assert (await trainer.puzzle(puzzle.id)).status == puzzle_pb2.PUZZLE_STATUS_SOLVED
    assert (await trainer.next_mistake(), solved.standing.rating) == (None, 1500)


async def test_a_practice_table_can_be_replayed_and_counts_in_no_progress(two_coaches, guests):
    [client] = await guests(two_coaches, 1)
    table, _ = await careless_match(client, target=1)
    await arrival(client, table.id)
    practice = await client.play_from(await client.get_record(table.id), hand=1)
    await play_out(practice)

    async def is_kept():
        return (await client.trainer.review(practice.id)).kept

    await eventually(is_kept)
    assert (await client.trainer.replay(practice.id)).HasField("result")
    progress = await client.trainer.progress()
    assert (list(progress.matches), progress.unreviewed_table_ids) == ([], [table.id])


async def test_a_download_has_it_all_and_erasing_takes_it(two_coaches, guests, operator):
    admin, [client] = await operator(two_coaches), await guests(two_coaches, 1)
    account = await client.sign_in_as_guest(unique_name())
    table, _ = await careless_match(client)
    await arrival(client, table.id)
    puzzle = await client.trainer.next_puzzle()
    standing = (await client.trainer.attempt(puzzle.id, puzzle.view.legal_moves[0])).standing
    await client.trainer.review(table.id)
    download = await client.download_data()
    kept = download["trainer"]
    assert len(download["matches"]) == 1
    assert kept["puzzle_standing"]["rating"] == standing.rating
    assert puzzle.id in [each["puzzle_id"] for each in kept["puzzles"]]
    assert [each["table_id"] for each in kept["progress"]] == [table.id]

    def rows_about_them():
        rows = rows_of(two_coaches.players[0].settings["database_url"])
        tables = [each.name for each in vars(schema).values() if isinstance(each, Table)]
        return [row for name in tables for row in rows[name] if account.id.encode() in row]

    assert rows_about_them()
    await admin.erase(account.id)
    await eventually(lambda: not rows_about_them())


async def test_while_the_players_service_is_away_only_mistakes_and_progress_wait(deploy, guests):
    deployment = await deploy(coaches=1)
    [client] = await guests(deployment, 1)
    table, _ = await careless_match(client, target=1)
    puzzle = await client.trainer.next_puzzle()
    deployment.players[0].kill()
    answer = await client.trainer.review(table.id)
    assert (answer.review.complete, answer.kept) == (True, False)
    assert await client.trainer.lesson("values")
    assert (await client.advise(puzzle.view)).moves
    trainer = client.trainer
    for call in (trainer.next_puzzle(), trainer.daily_puzzle(), trainer.puzzle(puzzle.id)):
        assert (await call).status == puzzle_pb2.PUZZLE_STATUS_UNSPECIFIED
    attempt = await trainer.attempt(puzzle.id, puzzle.view.legal_moves[0])
    assert {field.name for field, _ in attempt.ListFields()} - {"correct"} == {"solution"}

    async def is_refused(call):
        with refused("ARCHIVE_UNAVAILABLE"):
            await call

    calls = trainer.next_mistake(), trainer.progress(), trainer.puzzle("0" * 24 + "-1-1")
    await asyncio.gather(*map(is_refused, calls))
    await deployment.players[0].start()
    await trainer.progress()  # It waits until the coach has found the players service again.
    assert (await client.trainer.attempt(puzzle.id, puzzle.view.legal_moves[0])).rating_change


async def test_callers_who_ask_together_share_one_review(deploy, guests):
    port = free_port()
    deployment = await deploy(coaches=1)
    deployment.coaches[0].kill()
    deployment.coaches[0].settings = deployment.coaches[0].settings | {
        "metrics_port": port,
        "coach_workers": 1,
    }
    await deployment.coaches[0].start()
    clients = await guests(deployment, 3)
    table, _ = await careless_match(clients[0], target=11, public=True)
    await arrival(clients[0], table.id)
    answers = await asyncio.gather(*(client.trainer.review(table.id) for client in clients))
    answers.append(await clients[0].trainer.review(table.id))
    assert all(each.kept and each == answers[0] for each in answers)
    async with httpx.AsyncClient(trust_env=False) as http:
        metrics = (await http.get(f"http://127.0.0.1:{port}/metrics")).text
    jobs = float(re.search(r'bura_coach_work_seconds_count{work="review"} (.+)', metrics)[1])
    decisions = len(answers[0].review.decisions)
    # For each hundred moves, a caller reads them, ends a job, and writes its answer. In another job
    # it may repeat what the other two are just judging.
    assert decisions < jobs <= decisions + 3 * 6 * (1 + decisions // 100)


async def test_the_example_in_the_docs_runs(two_coaches, guests, capsys):
    [client] = await guests(two_coaches, 1)
    table, _ = await careless_match(client)
    await arrival(client, table.id)
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/playing/trainer.md").read_text(), re.S
    )
    code = compile(example, "trainer.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    await eval(code, {"client": client, "table": table})
    assert "not of one suit" in capsys.readouterr().out
