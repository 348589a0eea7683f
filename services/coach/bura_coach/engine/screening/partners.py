"""How much better a move looks to one who can see the partner's cards."""

import numpy as np

from bura_coach.engine.evaluating.evaluation import Evaluation
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import try_as_dealt
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.cards import Cards

_DEALS, _TRICKS_AHEAD = 64, 1
_HIDDEN = [*range(s.HAND, s.HAND + 4), *range(s.STOCK, s.STATE_SIZE)]


def gains_from_seeing(
    info_set: InfoSet, evaluation: Evaluation, partners_cards: Cards, moves: list[int]
) -> Doubles:
    """By move. Both figures come from the same deals, but for the cards that must change places."""
    beliefs, nets = evaluation.beliefs, info_set.model.networks
    believed = beliefs.deals[beliefs.picks(_DEALS, info_set.rng)]
    known, held = believed.copy(), info_set.suits.bits_of(partners_cards)
    for deal in known:
        _give(deal, (info_set.seat + 2) % 4, held)
    with_them, without = (
        try_as_dealt(nets, deals, np.array(moves), _TRICKS_AHEAD, info_set.scratch)[:, :, 0].mean(0)
        for deals in (known, believed)
    )
    return info_set.own_share(with_them) - info_set.own_share(without)


def _give(deal: Ints, seat: int, cards: int) -> None:
    """Each card that the seat lacks changes places with one that it should not have."""
    dealt, places = int(deal[s.HAND + seat]), deal[_HIDDEN]
    for lacked, extra in zip(_each_of(cards & ~dealt), _each_of(dealt & ~cards), strict=True):
        places[places & (lacked | extra) != 0] ^= lacked | extra
    deal[_HIDDEN] = places


def _each_of(cards: int) -> list[int]:
    return [1 << place for place in range(cards.bit_length()) if cards >> place & 1]
