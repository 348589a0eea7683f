"""The position that bura play --from starts at."""

import json

import pytest

from bura_cli.failure import Failure
from bura_cli.files.record_position import read_position
from bura_rules.house import House
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.replay import replay
from bura_rules.variants import THREE_CARD, Rules
from tests.support.observing import histories


def test_every_hand_is_cut_at_its_own_score_and_crawford(tmp_path):
    rules, file = Rules(THREE_CARD, 4, house=House(crawford=True)), tmp_path / "match.json"
    hands = [history for history in histories(rules, seed=2) if not history[-1].to_act]
    recorded = [
        RecordedHand(each[0].hand.deal, [RecordedMove(match.hand.last_move) for match in each[1:]])
        for each in hands
    ]
    file.write_text(json.dumps(Record(rules, recorded).as_json(), indent=1), "utf-16")
    assert hands[-1][0].crawford_played
    for number, history in enumerate(hands, 1):
        for moves, match in [(None, history[0]), (len(history) - 2, history[-2])]:
            cut = read_position(str(file), number, moves, seat=1)
            assert replay(cut).match == match._replace(hand_number=1)

    with pytest.raises(Failure, match="no hand 99"):
        read_position(str(file), 99, None, 0)
    file.write_text(f"{json.dumps(cut)}\n" * 2)
    with pytest.raises(Failure, match="more than one record"):
        read_position(str(file), 0, None, 0)
