"""Runs in the last release's tree, and answers the benchmarks' questions, one a line."""

import json
import sys
import time

import numpy as np
from bura_coach.engine.advice import advise
from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.judging import judge, turns_of
from bura_coach.engine.player import STYLES, choose_move

from bura.v1 import game_pb2
from bura_coach.engine import model
from bura_coach.engine.warm_up import warm_up
from bura_coach.messages import advice_message
from bura_rules.levels import Level
from bura_rules.replay import replay_json
from bura_wire.views import view_from_proto


def info_set_of(sent, rng=None):
    return InfoSet(view_from_proto(game_pb2.View.FromString(sent)), model.load(), rng)


def advice(sent):
    advice_message(advise(info_set_of(sent)))


def move(sent):
    rng = np.random.default_rng(list(sent))
    return str(choose_move(info_set_of(sent, rng), STYLES[Level.STRONG]))


def review(sent):
    for turn in turns_of(replay_json(sent.decode()).record):
        judge(turn)


warm_up()
for line in sys.stdin:
    question, subject = line.split()
    began = time.thread_time()
    answer = {"advice": advice, "move": move, "review": review}[question](bytes.fromhex(subject))
    print(json.dumps([answer, time.thread_time() - began]), flush=True)
