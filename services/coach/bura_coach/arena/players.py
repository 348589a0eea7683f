"""The players that the arena knows by name, and anyone's `module:function`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from bura_coach.arena.functions import BUILT_IN, UnknownPlayer, is_function, load_function
from bura_coach.engine.kernel.playouts import greedy_choice, try_with_greedy
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import STYLES, Style, choose_move
from bura_coach.engine.playing.staking import (
    Staking,
    by_match_equity,
    by_mixed_strategy,
    by_rule_of_thumb,
)
from bura_rules.levels import Level
from bura_rules.moves import Move, Verb
from bura_rules.view import View

Agent = Callable[[View, np.random.Generator], object]

_FLAT_DEALS = 300
_BARE_POLICY = Style(by_rule_of_thumb(), temperatures=(0, 0, 0))
_STAKINGS: dict[str, Staking] = {"equity": by_match_equity, "mixed": by_mixed_strategy}


def player_named(name: str) -> Agent:
    """Reads `module:function`, or `NAME[@RAISING][=MODEL.npz]` as in docs/building/bots.md."""
    if is_function(name):
        function = load_function(name)
        return lambda view, rng: function(view)
    base, _, model_path = name.partition("=")
    base, _, raising = base.partition("@")
    if (base := base.lower()) not in BUILT_IN:
        names = ", ".join(BUILT_IN)
        raise UnknownPlayer(f"{name!r} is not a player. Use {names} or module:function.")
    try:
        weights = model.load(Path(model_path)) if model_path else model.load()
    except (OSError, ValueError) as error:
        raise UnknownPlayer(f"Cannot read the model {model_path!r}: {error}") from None
    choose: Callable[[InfoSet], Move]
    if base in ("greedy", "flat"):
        choose = partial(_accepting, _greedy if base == "greedy" else _flat)
    else:
        style = _BARE_POLICY if base == "policy" else STYLES[Level(base)]
        style = style._replace(staking=_staking(raising) or style.staking)
        choose = partial(choose_move, style=style)
    return lambda view, rng: choose(InfoSet(view, weights, rng))


def _staking(text: str) -> Staking | None:
    if text.isdecimal() or text == "never":
        return by_rule_of_thumb(int(text) / 100 if text.isdecimal() else 2)
    if text and text not in _STAKINGS:
        raise UnknownPlayer(f'After "@" comes a percentage, never, equity or mixed, not {text!r}.')
    return _STAKINGS.get(text)


def _accepting(play: Callable[[InfoSet], Move], info_set: InfoSet) -> Move:
    """The baselines never raise or fold."""
    return play(info_set) if info_set.plays else Move(info_set.seat, Verb.ACCEPT)


def _greedy(info_set: InfoSet) -> Move:
    return info_set.plays[greedy_choice(info_set.state)]


def _flat(info_set: InfoSet) -> Move:
    """Tries each move on 300 uniformly drawn deals, played out by `greedy`."""
    moves = np.array(list(info_set.plays))
    deals = info_set.sample_deals(_FLAT_DEALS, memory=0)[0]
    shares = info_set.own_share(try_with_greedy(deals, moves, info_set.scratch))
    return info_set.plays[int(moves[shares.argmax()])]
