import pytest

from bura.v1 import coach_pb2
from bura.v1 import game_pb2 as game
from bura_client import move_text, parse_cards
from tests.support.games import read_cases
from tests.support.playing import leader_first, refused, seat_together, view_where

MATCH = next(
    c["record"] for c in read_cases("rules.jsonl") if c["name"] == "a whole five-card match"
)


def by_hand(**changes):
    plays = [
        game.SeenMove(seat=0, verb=game.VERB_LEAD, cards=parse_cards("AS 10S")),
        game.SeenMove(seat=1, verb=game.VERB_THROW, unseen_count=2),
    ]
    fields = {
        "rules": {"variant": game.VARIANT_THREE_CARD},
        "seat": 0,
        "cards": parse_cards("KH QD JC"),
        "trump_card": parse_cards("QC")[0],
        "tricks": [game.Trick(plays=plays)],
    }
    return game.View(**fields | changes)


async def test_advice_ranks_every_legal_move_and_works_the_sum(services, guests):
    clients = await guests(services, 2)
    table, client, other, others_client = leader_first(await seat_together(clients), clients)
    advice = await client.advise(table.view)
    assert sorted(move_text(r.move) for r in advice.moves) == sorted(
        map(move_text, table.view.legal_moves)
    )
    assert all(ranked.reason.code and ranked.reason.text for ranked in advice.moves)
    assert [count.exact for count in advice.counts] == [True, True]
    assert not (await others_client.advise(other.view)).moves

    await table.play("raise")
    advice = await others_client.advise(await view_where(other, lambda view: view.legal_moves))
    call = advice.call
    assert (call.new_stake, call.threshold, call.fold_value) == (2, 0.25, -1)
    assert call.accept_value == pytest.approx(2 * (2 * advice.win_chance - 1))
    assert 0.1 < call.at_this_score.threshold < 0.3
    assert call.at_this_score.fold < 0.5


async def test_a_view_built_by_hand_gets_an_estimate_of_the_pile(services, guests):
    (client,) = await guests(services, 1)
    ours = (await client.advise(by_hand())).counts[0]
    assert (ours.seen, ours.exact) == (21, False)
    assert 25 < ours.expected < 35
    assert 0 < ours.chance_of_31 < 1


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"cards": parse_cards("AS QD JC")}, "A♠ is in two places"),
        ({"cards": parse_cards("KH QD")}, "should hold 3 cards"),
        ({"cards": parse_cards("KH QD 6C")}, "deck has no 6♣"),
        ({"cards": parse_cards("KH QD QC")}, "face-up Q♣"),
        ({"seat": 2}, "no seat 2"),
        ({"seat": None}, "which seat"),
        ({"score": [11, 0]}, "already over"),
        ({"call_unanswered": True}, "unanswered"),
        ({"calls": [{}] * 30_000}, "at most 16,384 bytes"),
        ({"calls": [{"seat": 1, "stake": 2}]}, "Seat 1 could not raise"),
    ],
)
async def test_an_impossible_view_is_refused_with_the_reason(services, guests, changes, words):
    (client,) = await guests(services, 1)
    with refused("IMPOSSIBLE_VIEW", "INVALID_ARGUMENT"):
        try:
            await client.advise(by_hand(**changes))
        except Exception as error:
            assert words in str(error)  # noqa: PT017
            raise


async def test_a_review_judges_every_move_or_what_it_has_time_for(services, guests):
    (client,) = await guests(services, 1)
    review = await client.review(MATCH)
    assert review.complete
    assert len(review.decisions) == sum(len(hand["moves"]) for hand in MATCH["hands"])
    blunder = next(each for each in review.decisions if each.label == coach_pb2.LABEL_BLUNDER)
    assert blunder.best in blunder.view.legal_moves

    hurried = await client.review(MATCH, timeout=0.8)
    assert list(hurried.decisions) == list(review.decisions)[: len(hurried.decisions)]
    assert hurried.complete == (len(hurried.decisions) == len(review.decisions))
    with refused("BAD_RECORD", "INVALID_ARGUMENT"):
        await client.review(MATCH | {"target": 5})


async def test_odds(services, guests):
    (client,) = await guests(services, 1)
    usual = await client.odds("three-card")
    assert (usual.total, usual.leads[0].lead, usual.leads[0].beaten) == (560, "A", 340)
    (own,) = (await client.odds("three-card", hand="AS 10S QH", trump="JC", lead="AS 10S")).leads
    assert (own.lead, own.beaten) == ("AS 10S", 76)
    with refused("IMPOSSIBLE_VIEW"):
        await client.odds("three-card", hand="AS 10S QH", trump="QH")
