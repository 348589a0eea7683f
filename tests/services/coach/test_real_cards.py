"""CoachService.AdviseFromMoves, and the verdict on each move that advice has."""

import random
from functools import partial

import pytest

from bura.v1 import coach_pb2, coach_pb2_grpc
from bura.v1 import game_pb2 as game
from bura_client import parse_cards
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from bura_wire.cards import cards_to_proto
from bura_wire.views import view_to_proto
from tests.support.games import random_rules, read_cases
from tests.support.observing import cards_text, histories, moves_text, observed_by
from tests.support.playing import bearer, refused, seat_together, standard_details

AFTER_A_TRICK = {"hand": "AS QD JC", "trump": "QC", "moves": "0 lead AH; 1 throw ?"}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_the_advice_is_that_of_the_whole_match(services, guests, variant):
    (client,) = await guests(services, 1)
    for seed in range(9):
        rules, rng = random_rules(variant, seed, sukhoi=seed % 2 == 1), random.Random(seed)
        live = [history for history in histories(rules, seed, hands=4) if history[-1].to_act]
        for history, is_to_act in zip(rng.sample(live, 2), (True, False), strict=True):
            match = history[-1]
            observed = observed_by((match.to_act[0] + (not is_to_act)) % variant.seats, history)
            answer = await client.advise_from_moves(
                variant.name,
                hand=cards_text(observed.cards),
                trump=repr(observed.trump_card),
                moves=moves_text(observed),
                seat=observed.seat,
                leader=observed.leader,
                score=observed.score,
                target=rules.target,
                sukhoi=rules.sukhoi,
                house=rules.house.as_json(),
                crawford_played=observed.crawford_played,
                timeout=60,
            )
            view = view_of(match, observed.seat)
            assert answer.view == view_to_proto(view._replace(hand_number=1))
            assert answer.advice == await client.advise(view_to_proto(view), timeout=60)


@pytest.mark.parametrize("variant", game.Variant.values()[1:])
async def test_a_page_with_no_rules_taps_in_a_whole_hand(services, guests, stub, variant):
    (client,) = await guests(services, 1)
    coach, rng = stub(coach_pb2_grpc.CoachServiceStub, services.coaches[0]), random.Random(variant)
    request = coach_pb2.AdviseFromMovesRequest(
        rules={"variant": variant}, trump_card=parse_cards("QC")[0], skip_advice=True
    )
    ask = partial(coach.AdviseFromMoves, request, metadata=bearer(client))
    while (answer := await ask()).view.seats_to_act:
        assert not answer.HasField("advice")
        if answer.cards_missing:
            request.cards.append(rng.choice(answer.drawable_cards))
        elif own := answer.view.legal_moves:
            move = next(move for move in own if len(move.cards) == 1)
            request.moves.add(seat=0, verb=move.verb, cards=move.cards)
            request.cards.remove(move.cards[0])
        else:
            kind = next(m for m in answer.possible_moves if m.verb != game.VERB_BEAT)
            laid = [] if kind.face_down else [kind.cards[-1]]
            if answer.view.trump_card in kind.cards:  # It is this seat's, and must come down.
                laid = [answer.view.trump_card]
            request.moves.add(
                seat=kind.seat, verb=kind.verb, cards=laid, unseen_count=1 - len(laid)
            )
    assert sum(pile.size for pile in answer.view.piles) == (20 if variant == 1 else 36)
    assert not answer.possible_moves


async def test_missing_cards_are_asked_for_in_place_of_advice(services, guests):
    (client,) = await guests(services, 1)
    answer = await client.advise_from_moves("three-card", **AFTER_A_TRICK | {"hand": "AS QD"})
    assert (answer.cards_missing, answer.HasField("advice")) == (1, False)
    unseen = VARIANTS["three-card"].deck
    assert [c for c in cards_to_proto(unseen) if c not in answer.drawable_cards] == parse_cards(
        "AS AH QD QC"
    )


@pytest.mark.parametrize(
    ("changes", "metadata"),
    [
        ({"hand": "AS QD AH"}, {"fault": "CARD_REPEATED", "cards": "AH"}),
        ({"hand": "AS AS"}, {"fault": "CARD_REPEATED", "cards": "AS"}),
        (
            {"moves": "0 lead AH; 1 beat KH"},
            {"fault": "DOES_NOT_COVER", "cards": "KH", "move": "2"},
        ),
        ({"trump": ""}, {"fault": "MALFORMED"}),
    ],
)
async def test_a_refusal_has_the_card_at_fault_for_any_language(
    services, guests, changes, metadata
):
    (client,) = await guests(services, 1)
    with refused("IMPOSSIBLE_VIEW", "INVALID_ARGUMENT") as caught:
        await client.advise_from_moves("three-card", **AFTER_A_TRICK | changes)
    assert caught.value.metadata == metadata


async def test_any_number_of_face_down_cards_is_refused_in_the_standard_details(
    services, guests, stub
):
    (client,) = await guests(services, 1)
    request = coach_pb2.AdviseFromMovesRequest(
        rules={"variant": "VARIANT_THREE_CARD"},
        trump_card=parse_cards("QC")[0],
        moves=[{"seat": 1, "verb": "VERB_THROW", "unseen_count": 2**32 - 1}],
    )
    coach = stub(coach_pb2_grpc.CoachServiceStub, services.coaches[0])
    with refused("IMPOSSIBLE_VIEW") as caught:
        await coach.AdviseFromMoves(request, metadata=bearer(client))
    metadata = standard_details(caught.value)["ErrorInfo"].metadata
    assert metadata == {"fault": "WRONG_CARD_COUNT", "move": "1"}


async def test_it_is_silent_during_a_rated_match(services, guests):
    clients = await guests(services, 2)
    await seat_together(clients, rated=True)
    with refused("RATED_MATCH"):
        await clients[0].advise_from_moves("three-card", **AFTER_A_TRICK)


async def test_advice_labels_each_move_much_as_a_review_would(services, guests):
    (client,) = await guests(services, 1)
    record = next(c for c in read_cases("rules.jsonl") if c["name"] == "a whole five-card match")
    record = record["record"] | {"hands": record["record"]["hands"][:2]}
    blunders = [
        decision
        for decision in (await client.review(record)).decisions
        if decision.label == coach_pb2.LABEL_BLUNDER
    ]
    assert blunders
    for decision in blunders:
        best, *others = (await client.advise(decision.view, timeout=60)).moves
        assert (best.given_away, best.label) == (0, coach_pb2.LABEL_UNSPECIFIED)
        (played,) = [ranked for ranked in others if ranked.move == decision.move]
        assert played.label >= coach_pb2.LABEL_MISTAKE
        assert played.given_away == pytest.approx(decision.given_away, abs=0.1)
