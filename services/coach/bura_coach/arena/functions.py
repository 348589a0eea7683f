"""Loading a player's function and checking its moves, for the arena and for `bura bot`.

It imports nothing of the engine, so a process that only runs someone's function stays small.
"""

import importlib
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from bura_notation import quoted
from bura_rules.cards import NO_CARDS
from bura_rules.errors import RulesError
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb
from bura_rules.notation import parse_move
from bura_rules.trick import Trick
from bura_rules.turn import Turn
from bura_rules.view import View

Function = Callable[[View], object]

BUILT_IN = ("easy", "normal", "strong", "policy", "greedy", "flat")


class UnknownPlayer(ValueError):
    pass


class PlayerFailed(Exception):
    pass


def is_function(name: str) -> bool:
    """A colon after "=" is in the path of a built-in player's model."""
    return ":" in name.partition("=")[0]


def load_function(name: str) -> Function:
    """Imports `module:function` from the installed packages, or else from the current folder."""
    module, _, attribute = name.partition(":")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        function: Function = getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        dotted = module.removesuffix(".py").strip("./").replace("/", ".")
        hint = f" Name a module, not a file: {dotted}:{attribute}." * (dotted != module)
        raise UnknownPlayer(f"Cannot load {name!r}: {_described(error)}.{hint}") from None
    if not callable(function):
        raise UnknownPlayer(f"Cannot load {name!r}: it is not a function.")
    return function


def move_of(name: str, function: Function, view: View) -> Move:
    """Calls the function, and returns one of the view's legal moves or raises `PlayerFailed`."""
    assert view.hand is not None
    try:
        answer = function(view)
    except (Exception, SystemExit) as error:
        raise PlayerFailed(f"{name} failed: {_described(error)}") from error
    try:
        move = (
            _well_formed(name, answer)
            if isinstance(answer, Move)
            else parse_move(answer, view.seat)
        )
        if move.seat != view.seat:
            asked = f"{name} was asked for seat {view.seat}"
            raise PlayerFailed(f"{asked}, and moved for seat {move.seat}.")
        if move not in view.hand.legal_moves:
            _turn_in(view).check(move)
    except RulesError as error:
        raise PlayerFailed(f"{name} made an illegal move: {error}") from None
    return view.hand.legal_moves[view.hand.legal_moves.index(move)]


def _well_formed(name: str, move: Move) -> Move:
    """By way of its text, which is checked as anyone's is. A bura's cards go without saying."""
    try:
        cards = move.cards if Verb(move.verb) in VERBS_NAMING_CARDS else NO_CARDS
        text = str(Move(move.seat, Verb(move.verb), cards))
    except (TypeError, ValueError):
        raise PlayerFailed(f"{name} returned {quoted(tuple(move))}, which is no move.") from None
    return parse_move(text)


def _turn_in(view: View) -> Turn:
    rules, seat, hand = view.rules, view.seat, view.hand
    assert seat is not None
    assert hand is not None
    trick = Trick()
    for play in hand.trick.plays:
        trick = trick.after(Move(play.seat, play.verb, play.cards), rules.variant.seats)
    trump, has_tricks = hand.trump_card.suit, bool(hand.tricks)
    return Turn(rules, seat, hand.cards, trump, trick, hand.stakes, has_tricks, hand.is_crawford)


def _described(error: BaseException) -> str:
    """With the line that raised it, unless that is here or in Python's importer."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_ours = frame.filename in (__file__, importlib.__file__) or frame.filename.startswith("<")
    where = "" if is_ours else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{where}"
