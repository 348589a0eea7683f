"""Run in the last release's tree: answers lines of "move VIEW" or "advice VIEW", for benchmarks."""

import json
import sys
import time

import numpy as np
from bura_coach.engine.position import Position

from bura.v1 import game_pb2
from bura_coach.engine import model
from bura_coach.engine.advice import advise
from bura_coach.engine.player import STYLES, choose_move
from bura_coach.engine.warm_up import warm_up
from bura_coach.messages import advice_message
from bura_rules.levels import Level
from bura_wire.views import view_from_proto

warm_up()
for line in sys.stdin:
    question, sent = line.split()
    began, sent = time.thread_time(), bytes.fromhex(sent)
    view = view_from_proto(game_pb2.View.FromString(sent))
    position = Position(view, model.load(), np.random.default_rng(list(sent)))
    if question == "move":
        answer = str(choose_move(position, STYLES[Level.STRONG]))
    else:
        answer = [advice_message(advise(position)).win_chance, time.thread_time() - began]
    print(json.dumps(answer), flush=True)
