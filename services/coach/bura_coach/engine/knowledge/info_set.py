"""An information set: what one seat knows, made ready for the kernel."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.beliefs import RAISERS, frames_of, sample_deals
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import evaluate_view
from bura_coach.engine.kernel.proofs import prove
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.knowledge.encoding import history_of, with_hidden_cards
from bura_coach.engine.knowledge.suits import canonical_orders
from bura_coach.engine.knowledge.twins import plainest_twin, touching_blanks
from bura_coach.engine.networks.model import Model
from bura_rules.errors import RulesError
from bura_rules.hand import Hand
from bura_rules.moves import STAKE_VERBS, Move
from bura_rules.variants import side_of
from bura_rules.view import View


class NothingToJudge(RulesError):
    pass


class Prior(NamedTuple):
    """The networks' estimates before any search, calls aside."""

    policy: dict[int, float]
    """The chance that it makes each move. Empty when another seat is to play."""
    advantages: dict[int, float]
    win_chance: float
    draw_chance: float
    least_points: int
    most_points: int

    @property
    def likeliest(self) -> int:
        return max(self.policy, key=lambda move: self.policy[move])


class InfoSet:
    def __init__(self, view: View, model: Model, rng: np.random.Generator | None = None) -> None:
        """With no `rng`, its randomness follows from the cards seen, so that its answers repeat."""
        if view.seat is None or view.hand is None or not view.hand.to_act:
            raise NothingToJudge("No hand is in progress.")
        self.view, self.hand, self.seat, self.side = view, view.hand, view.seat, side_of(view.seat)
        self.model = model[view.rules.variant.name]
        self.suits, *self._other_orders = canonical_orders(view.hand)
        history = self._history = history_of(view.rules, view.seat, view.hand, self.suits)
        seen = [
            self.seat,
            history.cards,
            history.opening[s.TRUMP_CARD],
            *history.plays[:, :RAISERS].flat,
        ]
        self.rng = rng or np.random.default_rng(np.array(seen).view(np.uint32))
        self.scratch = Scratch.seeded(self.rng)
        self._frames = frames_of(history.opening, history.plays, self.seat, history.cards)
        self.state: Ints = self._frames[-1]
        self._proved: dict[int, list[int]] = {}

    @cached_property
    def plays(self) -> dict[int, Move]:
        """The legal moves other than those about the stake, by their kernel numbers."""
        legal = [move for move in self.hand.legal_moves if move.verb not in STAKE_VERBS]
        numbered = {self.suits.number_of(move, self.hand.cards): move for move in legal}
        return dict(sorted(numbered.items()))

    @cached_property
    def twins(self) -> dict[int, int]:
        """For each of the seat's moves, the one that stands for all that are equal to it.

        They differ only by touching worthless cards, or by suits that it cannot tell apart. The
        policy's favourite stands for them, since the networks know it best.
        """
        policy, state = self.prior.policy, self.state.tolist()
        held, own_throws = state[s.HAND + self.seat], state[s.FACE_DOWN + self.side]
        touching = touching_blanks(held, state[s.DECK] & ~state[s.SHOWN] & ~own_throws)
        moves = list(self.plays or policy)
        if not (touching or self._other_orders):
            return {move: move for move in moves}
        groups: dict[int, list[int]] = {}
        for number in moves:
            renamed = [number]
            if self._other_orders:
                move = self.plays.get(number) or self.suits.move_of(number, self.seat)
                renamed += [each.number_of(move, self.hand.cards) for each in self._other_orders]
            key = min([plainest_twin(each, touching) for each in renamed])
            groups.setdefault(key, []).append(number)
        twins: dict[int, int] = {}
        for group in groups.values():
            twins |= dict.fromkeys(group, max(group, key=lambda move: policy.get(move, 0)))
        return twins

    @cached_property
    def prior(self) -> Prior:
        scratch = self.scratch
        found, win, draw, least, most = evaluate_view(
            self.model.networks, self.state, self.seat, scratch
        )
        policy, advantages = (
            dict(zip(scratch.moves[:found].tolist(), values[:found].tolist(), strict=True))
            for values in (scratch.probabilities, scratch.advantages)
        )
        return Prior(policy, advantages, win, draw, least, most)

    @property
    def is_solved(self) -> bool:
        """Two seats, open throws and an empty stock: nothing is hidden any more."""
        rules = self.view.rules
        return not self.hand.stock_size and rules.variant.seats == 2 and not rules.hides_throws

    @property
    def is_last_play(self) -> bool:
        """Whether a beat or a throw by this seat ends the hand. Then it can tell both piles."""
        is_last = self.state[s.TURN] == self.seat and self.state[s.ANSWERS_DUE] == 1
        others_hold = sum(self.hand.hand_sizes) - len(self.hand.cards)
        return bool(is_last and not self.hand.stock_size and not others_hold)

    def sample_deals(self, deals: int, memory: int) -> tuple[Ints, Doubles, Doubles]:
        nets, plays = self.model.networks, self._history.plays
        return sample_deals(nets, self._frames, plays, self.seat, deals, memory, self.scratch)

    def prove(self, plays: list[int]) -> dict[int, list[int]]:
        """The kernel's proofs, which are kept: one may take milliseconds, and has no randomness."""
        if new := [move for move in plays if move not in self._proved]:
            found = prove(self.state, self.seat, np.array(new), self.scratch)
            self._proved.update(zip(new, found.tolist(), strict=True))
        return {move: self._proved[move] for move in plays}

    def true_state(self, hand: Hand) -> Ints:
        """With every card of `hand`, which this is a view of, in its true place."""
        return with_hidden_cards(self.state, hand, self.suits)

    def own_share(self, of_side_0: Doubles) -> Doubles:
        return 1 - of_side_0 if self.side else of_side_0
