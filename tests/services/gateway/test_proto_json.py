"""A message that is converted piece by piece comes out as the library would give it whole."""

import json

import pytest
from google.protobuf.json_format import MessageToDict, MessageToJson

from bura.v1.coach_pb2 import AdviseRequest
from bura.v1.table_pb2 import PlayRequest
from bura.v1.tournament_pb2 import ListTournamentsResponse
from bura_gateway.proto_json import from_json, to_json
from bura_serving.refusals import Reason, Refused

CARD = {"rank": "RANK_ACE", "suit": "SUIT_SPADES"}
TOURNAMENT = {"id": "1", "options": {"name": 'ა"},\\' * 300, "starts_at": {"seconds": 5}}}
MESSAGES = [
    PlayRequest(),
    PlayRequest(move={"request_id": "r", "expected_position": {}, "move": {"cards": [CARD] * 400}}),
    PlayRequest(move={"move": {"cards": [{}] * 1400}}),
    PlayRequest(subscribe={"client_seed": bytes(2000), "resume_from": {"version": 7}}),
    AdviseRequest(view={"score": range(900), "legal_moves": [{"cards": [CARD] * 3}] * 90}),
    ListTournamentsResponse(tournaments=[TOURNAMENT, {}] * 20, next_page_token="next"),
]


@pytest.mark.parametrize("message", MESSAGES, ids=range(len(MESSAGES)))
async def test_both_ways_agree_with_the_library(message):
    kind = type(message)
    assert json.loads(await to_json(message.SerializeToString(), kind)) == MessageToDict(message)
    for as_in_proto in (False, True):
        text = MessageToJson(message, preserving_proto_field_name=as_in_proto).encode()
        assert kind.FromString(await from_json(text, kind)) == message


@pytest.mark.parametrize("count", [1, 100])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda cards: {"move": {"move": {"cards": [*cards, {"rang": 1}]}}},
        lambda cards: {"move": {"move": {"cards": [*cards, None]}}},
        lambda cards: {"move": {"move": {"cards": [*cards, 7]}}},
        lambda cards: {"move": {"move": {"cards": [*cards, {"rank": "RANK_NONE"}]}}},
        lambda cards: {"move": {"move": {"cards": cards}}, "subscribe": {}},
        lambda cards: {"move": {"move": cards}},
        lambda cards: cards,
    ],
)
async def test_a_wrong_message_is_refused_at_any_length(spoil, count):
    with pytest.raises(Refused) as caught:
        await from_json(json.dumps(spoil([CARD] * count)).encode(), PlayRequest)
    assert caught.value.reason is Reason.MALFORMED_REQUEST
