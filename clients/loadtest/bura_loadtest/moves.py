"""Choosing a random legal move."""

import random

from bura.v1 import game_pb2

_RARE_VERBS = (game_pb2.VERB_RAISE, game_pb2.VERB_FOLD, game_pb2.VERB_DECLARE)


def random_move(
    view: game_pb2.View, rng: random.Random, rare_weight: float = 0.15
) -> game_pb2.Move:
    """A raise, a fold or a declaration is `rare_weight` times as likely as another move."""
    move = rng.choice(view.legal_moves)
    while move.verb in _RARE_VERBS and rng.random() > rare_weight:
        move = rng.choice(view.legal_moves)
    return move
