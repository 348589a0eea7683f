"""`pettingzoo_env` keeps PettingZoo's API, and plays by the rules."""

import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from bura_coach.env import Action, action_of, mask_of, observation_of, pettingzoo_env
from bura_rules.match import Match
from bura_rules.plain_moves import simple_move
from bura_rules.variants import VARIANTS
from bura_rules.view import view_of
from tests.support.environments import rewards_at, terms_of, varied_actions
from tests.support.games import random_rules

each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=list(VARIANTS))
each_episode = pytest.mark.parametrize("whole_match", [False, True], ids=["hand", "match"])


@each_variant
@each_episode
@pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")  # At the end.
def test_pettingzoos_own_checks_pass(variant, whole_match):
    for seed in range(3):
        terms = terms_of(random_rules(variant, seed, raises=seed != 1, sukhoi=seed == 2))
        env = pettingzoo_env(**terms, whole_match=whole_match)
        for agent in env.possible_agents:
            env.action_space(agent).seed(seed)
        api_test(env)
        seed_test(lambda terms=terms: pettingzoo_env(**terms, whole_match=whole_match))


@each_variant
@each_episode
def test_an_episode_is_a_match_of_the_rules(variant, whole_match):
    for seed in range(3):
        rules, rng = random_rules(variant, seed)._replace(target=4), np.random.default_rng(seed)
        env, match = pettingzoo_env(**terms_of(rules), whole_match=whole_match), Match(rules)
        env.reset(seed)
        while not any(env.terminations.values()):
            match = match if match.to_act else match.deal(env.unwrapped._match.hand.deal)
            for seat, agent in enumerate(env.agents):
                view, seen = view_of(match, seat), env.observe(agent)
                assert (seen["observation"] == observation_of(view)).all()
                assert (seen["action_mask"] == mask_of(view) * (agent == env.agent_selection)).all()
            seen, reward, *_ = env.last()
            assert reward == 0
            view = env.view(env.agent_selection)
            action = varied_actions(seen["action_mask"], rng)
            match = match.play(
                next(m for m in view.hand.legal_moves if action_of(view, m) == action)
            )
            env.step(action)
        assert list(env.rewards.values()) == rewards_at(match, whole_match)
        assert whole_match or match.hand_number == 1


def test_other_seeds_and_later_episodes_have_other_deals():
    env, hands = pettingzoo_env("five-card"), []
    for seed in (1, None, 2, 1, None):
        env.reset(seed)
        hands.append(env.view("player_0").hand.cards)
    assert (len(set(hands)), hands[:2]) == (3, hands[3:])


def test_a_player_of_views_can_sit_in_and_the_table_is_drawn():
    env = pettingzoo_env(render_mode="ansi")
    env.reset(seed=1)
    view = env.view(env.agent_selection)
    env.step(action_of(view, move := simple_move(view.hand)))
    text = env.render()
    assert f"Trick: {move}" in text
    assert all(card.pretty in text for card in env.view(env.agent_selection).hand.cards)
    assert not any(card.pretty in text for card in view.hand.cards)


@pytest.mark.parametrize("action", [Action.FOLD, -1, 102, 1.0, None])
def test_a_bad_action_changes_nothing(action):
    env = pettingzoo_env()
    env.reset(seed=1)
    before = env.view(env.agent_selection)
    with pytest.raises((ValueError, TypeError), match=r"[aA]ction"):
        env.step(action)
    env.step(Action.RAISE)
    assert env.view(f"player_{before.seat}").hand.cards == before.hand.cards
    assert env.last()[0]["action_mask"][Action.FOLD]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"variant": "six-card"}, "one of three-card, five-card, two-vs-two"),
        ({"house": {"molodkaa": True}}, "not a house rule"),
        ({"house": "molodka"}, '"house" must be an object'),
        ({"variant": "five-card", "house": {"three_aces": True}}, "does not take three_aces"),
        ({"target": 22}, "from 1 to 21"),
        ({"render_mode": "rgb_array"}, "render mode"),
    ],
)
def test_bad_terms_are_named(terms, words):
    with pytest.raises(ValueError, match=words):
        pettingzoo_env(**terms)


def test_only_pettingzoo_env_needs_the_extra():
    program = """
import sys
sys.modules.update(pettingzoo=None, gymnasium=None)
from bura_coach.env import BatchEnv, pettingzoo_env
print(len(BatchEnv(3)))
pettingzoo_env()
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "3\n"
    assert result.stderr.endswith("In Bura's source, run: pip install '.[rl]'\n")
