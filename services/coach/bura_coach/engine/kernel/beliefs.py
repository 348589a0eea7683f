"""Importance sampling of the deals that a view allows, weighted by the others' likelihood."""

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import random_below, random_cards
from bura_coach.engine.kernel.endgame import is_endgame
from bura_coach.engine.kernel.jit import Doubles, Floats, Ints, count, entry, inner
from bura_coach.engine.kernel.network import Networks, sigmoid
from bura_coach.engine.kernel.policy import move_probabilities, view_value
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.kernel.state import at

# Columns of `plays`.
VERB, SEEN, UNSEEN, RAISERS = range(4)

_EPSILON = 0.1
"""How often a seat is taken to play at random: people do not play just as the model does."""
_BLUFF, _USUAL_RAISE, _RAISE_SPREAD = 0.15, 0.66, 0.06
_RAISES_READ = 2
_MOST_REDEALS = 100


@entry
def frames_of(opening: Ints, plays: Ints, seat: int, cards: int) -> Ints:
    """The state before each play, and last the present one, with only what `seat` knows."""
    frames = np.zeros((len(plays), s.STATE_SIZE), np.int64)
    s.copy_state(opening, frames[0])
    for index in range(len(plays) - 1):
        state, verb, seen = frames[index + 1], plays[index, VERB], plays[index, SEEN]
        s.copy_state(frames[index], state)
        if verb == s.THROW and s.has(state, s.HIDDEN_THROWS) and state[s.TURN] == seat:
            state[s.FACE_DOWN + seat] |= seen
            s.play_in_public(state, verb, 0, count(seen))
        else:
            s.play_in_public(state, verb, seen, plays[index, UNSEEN])
    frames[len(plays) - 1, s.HAND + seat] = cards
    return frames


@inner
def _deal_unseen(frames: Ints, plays: Ints, seat: int, state: Ints, laid: Ints, rng: Ints) -> bool:
    """Places every hidden card at random. False if that made a face-down throw a bura."""
    s.copy_state(frames[len(plays) - 1], state)
    trump, holder = at(state, s.TRUMP_CARD), at(state, s.TRUMP_DRAWN_BY)
    pool = s.unseen_by(state, seat)
    # A face-up card drawn by another seat is in its hand, or in a throw that it has made since.
    trump_place = -1
    if pool & trump:
        places = at(state, s.HAND_SIZE) - count(at(state, s.LAID + holder))
        for index in range(len(plays) - 1):
            places += int(plays[index, UNSEEN]) * int(frames[index, s.STOCK_SIZE] == 0)
        pool, trump_place = pool ^ trump, random_below(rng, places)
    for index in range(len(plays) - 1):
        size, cards = int(plays[index, UNSEEN]), 0
        if size:
            if frames[index, s.STOCK_SIZE] == 0:
                cards = trump if 0 <= trump_place < size else 0
                trump_place -= size
            cards |= random_cards(rng, pool, size - count(cards))
            if s.is_bura(state, cards):
                return False
            pool &= ~cards
            state[s.FACE_DOWN + frames[index, s.TURN]] |= cards
        laid[index] = cards | plays[index, SEEN]
    for other in range(at(state, s.SEATS)):
        if other != seat:
            cards = trump if other == holder and trump_place >= 0 else 0
            size = at(state, s.HAND_SIZE) - count(at(state, s.LAID + other))
            state[s.HAND + other] = cards | random_cards(rng, pool, size - count(cards))
            pool &= ~at(state, s.HAND + other)
    for place in range(1, at(state, s.STOCK_SIZE)):
        state[s.STOCK + place] = pool & -pool
        pool &= pool - 1
    return True


@inner
def _chance_of_move(net: Floats, state: Ints, move: int, scratch: Scratch) -> float:
    found = move_probabilities(net, state, scratch)
    for index in range(found):
        if scratch.moves[index] == move:
            return (1 - _EPSILON) * float(scratch.probabilities[index]) + _EPSILON / found
    return _EPSILON / 100  # It held back a bura.


@inner
def _likelihoods(
    nets: Networks,
    frames: Ints,
    plays: Ints,
    seat: int,
    laid: Ints,
    memory: int,
    past: Ints,
    scratch: Scratch,
) -> tuple[float, float]:
    """Of the others' plays, and of their raises, on the deal in `past`.

    It walks back through the hand, undoing draws at random.
    """
    of_plays, of_raises, raises_left = 1.0, 1.0, 0
    for index in range(len(plays)):
        raises_left += count(int(plays[index, RAISERS]) & ~(1 << seat))
    raises_left = min(raises_left, _RAISES_READ)
    for index in range(len(plays) - 1, -1, -1):
        if memory <= 0 and raises_left <= 0:
            break
        frame, mover, is_past = frames[index], int(frames[index, s.TURN]), index < len(plays) - 1
        draws = (at(frame, s.STOCK_SIZE) - at(past, s.STOCK_SIZE)) // at(frame, s.SEATS)
        for other in range(at(frame, s.SEATS)):
            if draws and other != seat:
                held = at(past, s.HAND + other) & ~at(past, s.TRUMP_CARD)
                rest = draws - int(held != at(past, s.HAND + other))
                past[s.HAND + other] = held ^ random_cards(scratch.rng, held, rest)
        for field in range(s.HAND):
            past[field] = frame[field]
        if is_past and mover != seat:
            past[s.HAND + mover] |= laid[index]
            past[s.FACE_DOWN + (mover & 1)] &= ~laid[index]
            if memory > 0 and not is_endgame(past):
                move = s.move_of(int(plays[index, VERB]), int(laid[index]))
                of_plays *= _chance_of_move(nets.moves, past, move, scratch)
            memory -= 1
        for other in range(at(frame, s.SEATS)):
            if other != seat and plays[index, RAISERS] >> other & 1 and raises_left > 0:
                chance = view_value(nets.view_value, past, other, scratch)[0]
                of_raises *= _BLUFF + (1 - _BLUFF) * sigmoid(
                    (chance - _USUAL_RAISE) / _RAISE_SPREAD
                )
                raises_left -= 1
    return of_plays, of_raises


@entry
def sample_deals(
    nets: Networks, frames: Ints, plays: Ints, seat: int, deals: int, memory: int, scratch: Scratch
) -> tuple[Ints, Doubles, Doubles]:
    """Uniform deals, with the likelihood on each of the others' last `memory` plays, and of their
    raises. With a `memory` of 0 those are all 1. Each stock is left unshuffled."""
    states = np.zeros((deals, s.STATE_SIZE), np.int64)
    of_plays, of_raises = np.ones(deals), np.ones(deals)
    laid, past = np.zeros(len(plays), np.int64), np.zeros(s.STATE_SIZE, np.int64)
    for index in range(deals):
        for _ in range(_MOST_REDEALS):
            if _deal_unseen(frames, plays, seat, states[index], laid, scratch.rng):
                break
        else:
            of_plays[index] = 0
        if memory and of_plays[index]:
            s.copy_state(states[index], past)
            of_plays[index], of_raises[index] = _likelihoods(
                nets, frames, plays, seat, laid, memory, past, scratch
            )
    return states, of_plays, of_raises
