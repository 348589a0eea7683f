"""The program that runs a player's function, in a process of its own.

It reads pickled requests from a socket, and answers each with a line of JSON. So standard output
is left to the function.
"""

import json
import pickle
import signal
import socket
import sys
import time
from contextlib import suppress

from bura.v1 import table_pb2
from bura_coach.arena.functions import (
    Function,
    PlayerFailed,
    UnknownPlayer,
    is_function,
    load_function,
    move_of,
)
from bura_rules.errors import RulesError
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.plain_moves import simple_move
from bura_rules.variants import VARIANTS, Rules
from bura_rules.view import view_of
from bura_wire.updates import view_from_update

_MAX_ERROR_LENGTH = 500
_WARM_SECONDS_A_VARIANT = 1.0
_ORPHAN_SECONDS = 5


class _Player:
    def __init__(self, name: str) -> None:
        self._name = name
        self._function: Function

    def load(self) -> None:
        self._function = (load_function if is_function(self._name) else _built_in)(self._name)

    def warm(self, variants: list[str]) -> None:
        """Asks about a hand of each, so that what is compiled or loaded on first use is ready."""
        for variant in map(VARIANTS.__getitem__, variants):
            match = Match(Rules(variant)).deal(Seeds(b"warm-up", ()).deal(variant, 1, None))
            seconds: list[float] = []
            while match.to_act and sum(seconds[1:]) < _WARM_SECONDS_A_VARIANT:
                view, began = view_of(match, match.to_act[0]), time.monotonic()
                assert view.hand is not None
                move_of(self._name, self._function, view)
                seconds.append(time.monotonic() - began)
                match = match.play(simple_move(view.hand))

    def choose(self, update: bytes) -> str:
        view = view_from_update(table_pb2.Update.FromString(update))
        return str(move_of(self._name, self._function, view))


def _built_in(name: str) -> Function:
    import numpy as np

    from bura_cli.coach_loading import warn_if_compiling
    from bura_coach.arena.players import player_named
    from bura_coach.engine.warm_up import warm_up

    player, rng = player_named(name), np.random.default_rng()
    warn_if_compiling()
    warm_up()
    return lambda view: player(view, rng)


def _serve(name: str, parent: socket.socket) -> None:
    player, requests = _Player(name), parent.makefile("rb")
    parent.set_inheritable(False)
    while True:
        seconds, task, arguments = pickle.load(requests)
        # The kernel ends a call that hangs, even if the bot has been killed and cannot.
        signal.setitimer(signal.ITIMER_REAL, seconds + _ORPHAN_SECONDS)
        try:
            reply = {"result": getattr(player, task)(*arguments)}
        except (UnknownPlayer, PlayerFailed, RulesError) as error:
            reply = {"error": str(error)[:_MAX_ERROR_LENGTH]}
        signal.setitimer(signal.ITIMER_REAL, 0)
        parent.sendall(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        _serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
