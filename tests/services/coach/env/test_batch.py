"""`BatchEnv` plays the same matches as `bura_rules`, and shows what a seat's view shows."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from bura_coach.engine.kernel import jit
from bura_coach.engine.kernel import state as s
from bura_coach.engine.knowledge.suits import SuitOrder
from bura_coach.env import (
    FIELDS,
    Action,
    Batch,
    BatchEnv,
    games,
    mask_of,
    move_of,
    observation_of,
    stepping,
)
from bura_rules.cards import Suit
from bura_rules.deal import Deal
from bura_rules.errors import IllegalDeal
from bura_rules.hand import HandEnd
from bura_rules.house import House
from bura_rules.match import Match
from bura_rules.moves import Verb
from bura_rules.variants import FIVE_CARD, THREE_CARD, TWO_VS_TWO, VARIANTS, Rules
from bura_rules.view import view_of
from tests.support.environments import rewards_at, terms_of, varied_actions
from tests.support.games import random_rules
from tests.support.manual import blocks

pytestmark = pytest.mark.kernel

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))


def deal_of(game, trump):
    cards_of, game = SuitOrder.as_written(trump).cards_of, game.tolist()
    hands = [cards_of(game[s.HAND + seat]) for seat in range(game[s.SEATS])]
    stock = [min(cards_of(game[s.STOCK + place])) for place in range(game[s.STOCK_SIZE])]
    return Deal(game[s.TURN], tuple(hands), tuple(reversed(stock)))


def recorded_play(env, seed, steps=120):
    """By step and game: the true state, the batch, the action, and the batch that followed."""
    rng = np.random.default_rng(seed)
    batches, states, actions = [env.reset(seed)], [], []
    for _ in range(steps):
        states.append(env._tables.games.copy())
        actions.append(varied_actions(batches[-1].masks, rng))
        batches.append(env.step(actions[-1]))
    columns = [np.array(column) for column in zip(*batches, strict=True)]
    before, after = Batch(*(c[:-1] for c in columns)), Batch(*(c[1:] for c in columns))
    return np.array(states), before, np.array(actions), after


def eventful_games(before, actions, after):
    """The rules are too slow to follow every game, so they follow those with most that is rare."""
    change = after.observations - before.observations
    is_dealt, is_scored = change[..., FIELDS["stock_size"].start] > 0, after.rewards[..., 0] != 0
    is_drawn = is_dealt & ~is_scored & (change[..., FIELDS["score"]].sum(axis=-1) == 0)
    events = (actions == Action.MALYUTKA, actions == Action.BURA, is_drawn, after.dones)
    return {event.sum(axis=0).argmax() for event in events}


def play_beside(env, rules, whole_match, seed):
    """Makes a batch's moves in the rules too, and compares all that it returned."""
    states, before, actions, after = recorded_play(env, seed)
    met = Counter()
    for row in eventful_games(before, actions, after):
        match = Match(rules)
        for step, action in enumerate(actions[:, row]):
            if not match.to_act:
                match = match.deal(deal_of(states[step, row], trump=Suit(step % 4)))
            seats = rules.variant.clockwise_from(match.hand.turn)
            view = view_of(match, next(seat for seat in seats if seat in match.to_act))
            assert before.seats[step, row] == view.seat
            assert np.array_equal(before.observations[step, row], observation_of(view))
            assert np.array_equal(before.masks[step, row], mask_of(view))
            match = match.play(move := move_of(view, action))
            met.update([move.verb, match.hand.outcome and match.hand.outcome.end])
            rewards = rewards_at(match, whole_match)
            assert after.dones[step, row] == bool(rewards)
            assert after.rewards[step, row].tolist() == (rewards or [0] * len(seats))
            match = Match(rules) if rewards else match
    return met


@each_variant
def test_every_step_is_that_of_the_rules(variant):
    met = Counter()
    for seed in range(10):
        rules = random_rules(variant, seed, raises=seed % 4 != 1, sukhoi=seed % 5 == 0)
        env = BatchEnv(100, **terms_of(rules), whole_match=seed % 2 == 0)
        met += play_beside(env, rules, seed % 2 == 0, seed)
    declaring = {Verb.DECLARE, HandEnd.DECLARED, HandEnd.MISDECLARED}
    assert {*Verb, *HandEnd} - set(met) == (set() if variant.has_declaring else declaring)


@pytest.mark.parametrize(
    ("rules", "mutation"),
    [
        (Rules(THREE_CARD, 3, house=House(crawford=True)), {"house": None}),
        (Rules(TWO_VS_TWO, house=House(next_lead="winner")), {"house": None}),
        (Rules(FIVE_CARD, house=House(throws="closed")), {"house": None}),
        (Rules(FIVE_CARD, house=House(draw="taker-last")), {"house": None}),
        (Rules(THREE_CARD, 21), {"sukhoi": True}),
    ],
    ids=["crawford", "next_lead", "throws", "draw", "sukhoi"],
)
def test_a_mutant_that_gets_one_rule_wrong_is_caught(rules, mutation):
    terms = terms_of(rules) | {"whole_match": True}
    play_beside(BatchEnv(100, **terms), rules, True, seed=1)
    with pytest.raises((AssertionError, IllegalDeal)):
        play_beside(BatchEnv(100, **terms | mutation), rules, True, seed=1)


def shuffle_hidden_cards(game, seat, rng):
    """Among the stock, the other hands and the other seat's face-down throws."""
    fields = [s.HAND + other for other in range(game[s.SEATS]) if other != seat]
    fields += [s.FACE_DOWN + 1 - seat % 2, *range(s.STOCK + 1, s.STOCK + game[s.STOCK_SIZE])]
    places = [
        (field, 1 << card) for field in fields for card in range(36) if game[field] >> card & 1
    ]
    game[fields] = 0
    for (field, _), (_, card) in zip(places, rng.permutation(places), strict=True):
        game[field] |= card


@each_variant
def test_no_hidden_card_changes_an_observation(variant):
    for seed in range(4):
        env = BatchEnv(50, **terms_of(random_rules(variant, seed)), whole_match=True)
        rng, batch = np.random.default_rng(seed), env.reset(seed)
        for _ in range(60):
            batch = env.step(varied_actions(batch.masks, rng))
        before = env._tables.games.copy()
        for game, seat in zip(env._tables.games, batch.seats, strict=True):
            shuffle_hidden_cards(game, seat, rng)
        assert (env._tables.games != before).any(axis=1).mean() > 0.5
        assert (env._batch(batch.rewards, batch.dones).observations == batch.observations).all()


@each_variant
def test_deals_are_uniform(variant):
    """Each card's chance of each place is within five standard errors of what it should be."""
    env = BatchEnv(count := 20_000, variant.name)
    env.reset(seed=1)
    dealt, size = env._tables.games, len(variant.deck)
    deck = np.array([1 << card for card in range(36) if dealt[0, s.DECK] >> card & 1])
    is_trump = deck >= 1 << 27
    not_face_up = np.where(is_trump, 1 - 1 / is_trump.sum(), 1) / (size - 1)
    chances = {s.STOCK: is_trump / is_trump.sum()}
    chances |= {s.STOCK + place: not_face_up for place in range(1, variant.stock_size)}
    chances |= {s.HAND + seat: not_face_up * variant.hand_size for seat in range(variant.seats)}
    for field, chance in chances.items():
        share = (dealt[:, field, None] & deck != 0).mean(axis=0)
        assert (abs(share - chance) <= 5 * np.sqrt(chance / count)).all()
    leaders = np.bincount(dealt[:, games.LEADER]) / count
    assert leaders == pytest.approx([1 / variant.seats] * variant.seats, abs=0.02)


def test_a_seed_repeats_the_games_and_their_random_actions():
    def played(seed):
        env.reset(seed)
        return [env.step(env.random_actions()).observations.tobytes() for _ in range(30)]

    env = BatchEnv(8, whole_match=True)
    assert played(1) == played(1) != played(2) != played(None)


def test_random_actions_are_the_legal_ones_equally_often():
    env = BatchEnv(1, "five-card")
    mask = env.reset(seed=1).masks[0]
    counts = np.bincount([env.random_actions()[0] for _ in range(2000)], minlength=len(mask))
    assert counts / 2000 == pytest.approx(mask / mask.sum(), abs=0.035)


@pytest.mark.parametrize(
    ("actions", "error", "words"),
    [
        (
            [99, 99, 101],
            ValueError,
            "Game 2: Action 101 is not legal now. The legal actions are: 1",
        ),
        ([99, 102, 99], ValueError, "Game 1: There is no action 102"),
        ([99, -3, 99], ValueError, "Game 1: There is no action -3"),
        ([99, 2**32 + 99, 99], ValueError, "Game 1: There is no action 4294967395"),
        (np.array([99, 99, 2**64 - 3], np.uint64), ValueError, "no action 18446744073709551613"),
        ([99, 99], ValueError, r"3 actions in a row, not the shape \(2,\)"),
        ([[99], [99], [99]], ValueError, r"not the shape \(3, 1\)"),
        (99, ValueError, r"not the shape \(\)"),
        ([99.0, 99.0, 99.0], TypeError, "not float64"),
        ([True, True, True], TypeError, "not bool"),
    ],
)
def test_bad_actions_are_refused_and_no_game_moves(actions, error, words):
    env = BatchEnv(3)
    env.reset(seed=1).masks[:] = True  # The caller's own copy.
    before = env._tables.games.copy()
    with pytest.raises(error, match=words):
        env.step(actions)
    assert (env._tables.games == before).all()
    assert env.step(np.full(6, Action.RAISE, np.uint8)[::2]).masks[:, Action.FOLD].all()


def test_a_step_leaves_earlier_arrays_alone():
    env = BatchEnv(16)
    first = env.reset(seed=1)
    kept = [array.copy() for array in first]
    for _ in range(10):
        env.step(env.random_actions())
    assert all(map(np.array_equal, first, kept))


@pytest.mark.parametrize("count", [0, -1, 1_000_001, 2.5, "three-card"])
def test_a_bad_number_of_games_is_refused(count):
    with pytest.raises(ValueError, match="from 1 to 1,000,000 games"):
        BatchEnv(count)


def test_a_step_needs_a_reset_first():
    with pytest.raises(RuntimeError, match="reset"):
        BatchEnv(1).step([1])


def test_the_compiled_code_is_kept_apart_until_any_of_its_source_changes(tmp_path):
    BatchEnv(1).reset()
    assert any(stepping.CACHE_FOLDER.glob("*/stepping.start*"))
    assert not any(jit.CACHE_FOLDER.glob("*/stepping.*"))
    copy = Path(shutil.copytree(Path(games.__file__).parent, tmp_path / "env"))
    before = jit.cache_folder(copy)
    (copy / "layout.py").write_text("")
    assert jit.cache_folder(copy) != before


def test_the_manuals_example_runs():
    names = {}
    exec(blocks("building/environment.md", "python")[0], names)
    assert (names["env"].agents, abs(names["reward"]), names["dones"].any()) == ([], 1, True)
