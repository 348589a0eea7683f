"""A compiled game's observation and mask, which equal those that `views` makes of its view."""

import numpy as np
from numpy.typing import NDArray

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.bits import FIRST_TRUMP, STRENGTH, points
from bura_coach.engine.kernel.jit import Ints, count, index_of_lowest, inner, tiny
from bura_coach.engine.kernel.state import at
from bura_coach.env import games, layout
from bura_coach.env.games import Terms
from bura_coach.env.layout import Action

Observations = NDArray[np.int8]
Masks = NDArray[np.bool_]


@inner
def put_observation(seen: Observations, game: Ints, seat: int, terms: Terms) -> None:
    """`seen` starts as zeros."""
    side, held = seat & 1, at(game, s.HAND + seat)
    own_throws = at(game, s.FACE_DOWN + side)  # They all lie in the other side's pile.
    _put_cards(seen, layout.HAND, held)
    _put_slots(seen, held)
    _put_cards(seen, layout.TRUMP_CARD, at(game, s.TRUMP_CARD))
    _put_cards(seen, layout.UNSEEN, s.unseen_by(game, seat))
    _put_cards(seen, layout.WINNING, at(game, s.WINNING))
    _put_cards(seen, layout.PLAYED, own_throws)
    for place in range(at(game, s.SEATS)):
        other = s.seat_after(game, seat, place)
        _put_cards(seen, layout.TRICK + place * layout.CARDS, at(game, s.LAID + other))
        _put_cards(seen, layout.PLAYED + place * layout.CARDS, at(game, games.PLAYED + other))
        seen[layout.HAND_SIZES + place] = count(at(game, s.HAND + other))
        seen[layout.TURN + place] = other == at(game, s.TURN)
        seen[layout.TRICK_WINNER + place] = other == at(game, s.WINNER) and at(game, s.WINNING) != 0
        seen[layout.TRUMP_DRAWN_BY + place] = other == at(game, s.TRUMP_DRAWN_BY)
    for row in range(2):
        pile = at(game, games.PILES + (side ^ row)) | own_throws * row
        _put_cards(seen, layout.PILES + row * layout.CARDS, pile)
        seen[layout.POINTS + row] = points(pile)
        seen[layout.CALLER + row] = at(game, games.CALLER) == side ^ row
        seen[layout.SCORE + row] = at(game, games.SCORE + (side ^ row))
    seen[layout.FACE_DOWN] = at(game, s.UNSEEN_IN_PILE + side)
    seen[layout.STOCK_SIZE] = at(game, s.STOCK_SIZE)
    seen[layout.TAKEN_OVER] = at(game, s.TAKEN_OVER)
    seen[layout.STAKE] = at(game, games.STAKE)
    seen[layout.UNANSWERED] = at(game, games.UNANSWERED)
    seen[layout.TARGET] = terms.target
    seen[layout.CRAWFORD] = at(game, games.IS_CRAWFORD)
    seen[layout.CRAWFORD + 1] = at(game, games.CRAWFORD_PLAYED)


@inner
def put_mask(mask: Masks, game: Ints, seat: int, terms: Terms, moves: Ints) -> None:
    """`moves` is working memory."""
    for action in range(layout.ACTION_COUNT):
        mask[action] = False
    mask[Action.RAISE.value] = games.may_raise(game, seat, terms)
    if at(game, games.UNANSWERED):
        mask[Action.ACCEPT.value] = mask[Action.FOLD.value] = True
        return
    for index in range(s.legal_moves(game, moves)):
        mask[games.action_of(at(moves, index), at(game, s.HAND + seat))] = True


@inner
def _put_cards(seen: Observations, start: int, cards: int) -> None:
    while cards:
        seen[start + index_of_lowest(cards)] = 1
        cards &= cards - 1


@tiny
def _put_slots(seen: Observations, held: int) -> None:
    start = layout.SLOT_CARDS
    while held:
        card = index_of_lowest(held)
        seen[start + STRENGTH[card]] = 1
        seen[start + layout.RANKS + (card % 3 if card < FIRST_TRUMP else 3)] = 1
        start, held = start + layout.SLOT_SIZE, held & (held - 1)
