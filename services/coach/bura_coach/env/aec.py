"""One game behind PettingZoo's turn-based API, played by `bura_rules` itself."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from bura_coach.env import layout
from bura_coach.env.views import mask_of, move_of, observation_of
from bura_rules.cards import ALL_CARDS, pretty
from bura_rules.deal import Deal
from bura_rules.match import Match
from bura_rules.variants import Rules, side_of
from bura_rules.view import View, Viewer

Observation = dict[str, np.ndarray]

_RENDER_MODES = ["ansi", "human"]


class BuraEnv(AECEnv[str, Observation, SupportsIndex | None]):
    def __init__(self, rules: Rules, whole_match: bool, render_mode: str | None) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f'The render mode is "ansi", "human" or None, not {render_mode!r}.')
        self.metadata = {
            "name": "bura_v0",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.rules, self.whole_match, self.render_mode = rules, whole_match, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(rules.variant.seats)]
        self.observation_spaces = {agent: _observation_space() for agent in self.possible_agents}
        self.action_spaces = {
            agent: spaces.Discrete(layout.ACTION_COUNT) for agent in self.possible_agents
        }
        self._viewers = {agent: Viewer(seat) for seat, agent in enumerate(self.possible_agents)}
        self._rng = np.random.default_rng()
        self._match = Match(rules)
        self._views: dict[str, View] = {}

    def wrapped(self) -> AECEnv[str, Observation, SupportsIndex | None]:
        """With PettingZoo's usual errors for calls that come before `reset`."""
        return OrderEnforcingWrapper(self)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._move_to(self._dealt(Match(self.rules)))

    def view(self, agent: str) -> View:
        """What a `choose(view)` function takes, so that any of the arena's players can sit in."""
        if agent not in self._views:
            self._views[agent] = self._viewers[agent].view_of(self._match)
        return self._views[agent]

    def observe(self, agent: str) -> Observation:
        view = self.view(agent)
        mask = mask_of(view) & (agent == self.agent_selection)
        return {"observation": observation_of(view), "action_mask": mask.astype(np.int8)}

    def step(self, action: SupportsIndex | None) -> None:
        """An illegal action raises `ValueError`, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} is still playing, so it needs an action.")
        match = self._match.play(move_of(self.view(self.agent_selection), action))
        if self.whole_match and not (match.to_act or match.is_over):
            match = self._dealt(match)
        if not match.to_act:
            self._end(match)
        self._move_to(match)

    def render(self) -> str | None:
        """The table as the agent to act sees it."""
        if self.render_mode is None:
            logger.warn('To render, pass render_mode="ansi" or "human" to pettingzoo_env.')
            return None
        text = _text_of(self.view(self.agent_selection))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """Nothing is held open."""

    def _dealt(self, match: Match) -> Match:
        variant, leader = self.rules.amended_variant, match.next_leader
        if leader is None:
            leader = int(self._rng.integers(variant.seats))
        deck = [ALL_CARDS[card] for card in self._rng.permutation(sorted(variant.deck))]
        return match.deal(Deal.from_deck(variant, leader, deck))

    def _move_to(self, match: Match) -> None:
        self._match, self._views = match, {}
        if match.hand and match.to_act:
            # A call is answered by the seat whose turn it is to play, or else by the next.
            seats = self.rules.variant.clockwise_from(match.hand.turn)
            self.agent_selection = self.possible_agents[next(s for s in seats if s in match.to_act)]
        if self.render_mode == "human":
            self.render()

    def _end(self, match: Match) -> None:
        lead = match.score[0] - match.score[1]
        reward = int(np.sign(lead)) if self.whole_match else lead
        for seat, agent in enumerate(self.possible_agents):
            self.rewards[agent] = float(-reward if side_of(seat) else reward)
            self.terminations[agent] = True
        self._accumulate_rewards()


def _observation_space() -> spaces.Space[Any]:
    return spaces.Dict(
        observation=spaces.Box(0, layout.OBSERVATION_HIGH, dtype=np.int8),
        action_mask=spaces.Box(0, 1, (layout.ACTION_COUNT,), np.int8),
    )


def _text_of(view: View) -> str:
    hand = view.hand
    assert hand is not None
    lines = [
        f"Hand {view.hand_number}, score {view.score[0]}-{view.score[1]}, "
        f"stake {hand.stakes.stake}, trump {hand.trump_card.pretty}, stock {hand.stock_size}",
        f"Last move: {hand.last_move or 'none'}",
        f"Trick: {', '.join(map(str, hand.trick.plays)) or 'none'}",
        f"player_{view.seat} holds {pretty(hand.cards) or 'nothing'}",
    ]
    return "\n".join(lines)
