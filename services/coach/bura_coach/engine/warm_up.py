"""Compiling the kernel, or loading it from its cache, before anyone is kept waiting."""

import numpy as np

from bura_coach.engine.advising.advice import advise
from bura_coach.engine.comparing.trick_ends import trick_ends
from bura_coach.engine.evaluating.calls import answerers_chances
from bura_coach.engine.kernel.jit import CACHE_FOLDER
from bura_coach.engine.kernel.playouts import WAIT, greedy_choice, try_with_greedy
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_rules.deal import Deal
from bura_rules.match import Match
from bura_rules.variants import FIVE_CARD, Rules
from bura_rules.view import view_of


def is_compiled() -> bool:
    return any(CACHE_FOLDER.glob("*/playouts.try_with_greedy*"))


def warm_up() -> None:
    match = Match(Rules(FIVE_CARD)).deal(Deal.from_deck(FIVE_CARD, 0, sorted(FIVE_CARD.deck)))
    info_set = InfoSet(view_of(match, 0), model.load())
    advise(info_set, should_stop=lambda: True)
    answerers_chances(info_set)
    greedy_choice(info_set.state)
    trick_ends(info_set, info_set.sample_deals(1, 0)[0], next(iter(info_set.plays.values())))
    try_with_greedy(info_set.sample_deals(1, 0)[0], np.array([WAIT]), info_set.scratch)
