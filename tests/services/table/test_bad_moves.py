import asyncio

import grpc
import pytest

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2 as api
from bura.v1.table_pb2_grpc import TableServiceStub
from tests.support.playing import (
    bearer,
    leader_first,
    move_request,
    refused,
    seat_together,
    verb,
    view_where,
)


@pytest.fixture
async def dealt(services, guests):
    clients = await guests(services, 2)
    return leader_first(await seat_together(clients), clients)


def bad_requests(table, other):
    card, good = table.view.cards[0], move_request(table)

    def changed(**fields):
        return api.MakeMoveRequest(
            **{field.name: value for field, value in good.ListFields()} | fields
        )

    return [
        ("CARD_NOT_HELD", changed(move=game.Move(verb=game.VERB_LEAD, cards=other.view.cards[:1]))),
        ("MUST_LEAD", changed(move=game.Move(verb=game.VERB_THROW, cards=[card]))),
        ("CANNOT_DECLARE", changed(move=verb("declare"))),
        ("NO_CALL", changed(move=verb("fold"))),
        ("MALFORMED_MOVE", changed(move=None)),
        ("MALFORMED_MOVE", changed(move=game.Move(verb=77))),
        ("MALFORMED_MOVE", changed(move=game.Move(verb=game.VERB_LEAD, cards=[card, card]))),
        ("MALFORMED_MOVE", changed(move=game.Move(verb=game.VERB_LEAD, cards=[game.Card(rank=1)]))),
        ("MALFORMED_MOVE", changed(move=game.Move(verb=game.VERB_RAISE, cards=[card]))),
        ("MALFORMED_REQUEST", changed(request_id="")),
        ("MALFORMED_REQUEST", changed(request_id="x" * 129)),
        ("MALFORMED_REQUEST", changed(expected_position=None)),
        (
            "STALE_POSITION",
            changed(expected_position={"version": 1, "tag": good.expected_position.tag}),
        ),
        ("STALE_POSITION", changed(expected_position={"version": 3, "tag": "0" * 16})),
        ("MESSAGE_TOO_LARGE", changed(move=game.Move(verb=game.VERB_LEAD, cards=[card] * 12_000))),
    ]


async def outcome_of(stream, request):
    await stream.write(request)
    while not (response := await stream.read()).WhichOneof("outcome"):
        pass
    return response


async def test_bad_moves_are_refused_alike_on_both_paths_and_change_nothing(services, dealt, stub):
    table, client, other, _ = dealt
    service = stub(TableServiceStub, services.tables[0])
    stream = service.Play(metadata=bearer(client))
    await stream.write(api.PlayRequest(subscribe={"table_id": table.id}))
    for reason, request in bad_requests(table, other):
        with refused(reason):
            await service.MakeMove(request, metadata=bearer(client))
        refusal = (await outcome_of(stream, api.PlayRequest(move=request))).refusal
        assert (refusal.reason, refusal.request_id) == (reason, request.request_id)
        assert refusal.message.endswith(".")

    answer = await outcome_of(stream, api.PlayRequest(move=move_request(table)))
    assert answer.accepted.position.version == table.view.position.version + 1


async def test_bytes_that_are_no_message_leave_the_stream_open(services, dealt):
    table, client, *_ = dealt
    async with grpc.aio.insecure_channel(services.tables[0].address) as channel:
        play = channel.stream_stream(
            "/bura.v1.TableService/Play", None, api.PlayResponse.FromString
        )
        stream = play(metadata=bearer(client))
        subscribe = api.PlayRequest(subscribe={"table_id": table.id}).SerializeToString()
        await stream.write(subscribe)
        for garbage in (b"\xff\xff\xff", b"", subscribe):
            assert (await outcome_of(stream, garbage)).refusal.reason == "MALFORMED_REQUEST"
        move = api.PlayRequest(move=move_request(table)).SerializeToString()
        assert (await outcome_of(stream, move)).HasField("accepted")


async def test_a_move_out_of_turn_is_refused(dealt):
    *_, other, _ = dealt
    with refused("NOT_YOUR_TURN", "FAILED_PRECONDITION"):
        await other.play(game.Move(verb=game.VERB_LEAD, cards=other.view.cards[:1]))


async def test_a_repeat_gets_the_first_answer_from_any_replica_at_any_time(services, dealt, stub):
    table, client, other, _ = dealt
    replicas = [stub(TableServiceStub, replica) for replica in services.tables]
    request = move_request(table, verb("raise"))
    answers = await asyncio.gather(
        *(r.MakeMove(request, metadata=bearer(client)) for r in replicas * 3)
    )
    await view_where(other, lambda view: view.legal_moves)
    await other.play("accept")
    await other.resign()
    answers.append(await replicas[1].MakeMove(request, metadata=bearer(client)))

    assert all(answer == answers[0] for answer in answers)
    assert (await client.get_record(table.id))["hands"][0]["moves"] == [
        f"{table.seat} raise",
        f"{other.seat} accept",
    ]
    with refused("REQUEST_ID_REUSED", "ALREADY_EXISTS"):
        await replicas[0].MakeMove(
            move_request(table, request_id=request.request_id), metadata=bearer(client)
        )
    await view_where(table, lambda view: view.HasField("match_result"))
    with refused("MATCH_OVER"):
        await table.play("raise")


async def test_of_a_double_click_one_wins(dealt):
    table, *_ = dealt
    outcomes = await asyncio.gather(
        table.play("raise"), table.play("raise"), return_exceptions=True
    )
    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Position", "StaleMove"]


async def test_of_two_partners_answering_one_call_one_wins(services, guests):
    tables = await seat_together(await guests(services, 4), "two-vs-two")
    caller = next(table for table in tables if table.view.legal_moves)
    await caller.play("raise")
    partners = [table for table in tables if (table.seat - caller.seat) % 2]
    for partner in partners:
        await view_where(partner, lambda view: view.legal_moves)
    outcomes = await asyncio.gather(
        partners[0].play("accept"), partners[1].play("fold"), return_exceptions=True
    )
    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Position", "StaleMove"]
