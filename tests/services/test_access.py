"""Who may call what."""

from base64 import urlsafe_b64encode

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from bura.internal.v1 import computer_pb2, hosting_pb2, results_pb2
from bura.internal.v1.computer_pb2_grpc import ComputerServiceStub
from bura.internal.v1.feed_pb2 import ListBlocksRequest
from bura.internal.v1.feed_pb2_grpc import FeedServiceStub
from bura.internal.v1.hosting_pb2_grpc import HostingServiceStub
from bura.internal.v1.live_play_pb2 import ClaimRedisRequest
from bura.internal.v1.live_play_pb2_grpc import LivePlayServiceStub
from bura.internal.v1.results_pb2_grpc import ResultsServiceStub
from bura.v1 import coach_pb2, matchmaker_pb2, table_pb2
from bura.v1.coach_pb2_grpc import CoachServiceStub
from bura.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from bura.v1.standings_pb2 import GetProfileRequest
from bura.v1.standings_pb2_grpc import StandingsServiceStub
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_serving.auth.tokens import Identity, Role, Tokens
from tests.support.deployment import SECRET
from tests.support.playing import bearer, move_request, play_out, refused, verb, view_where
from tests.support.waiting import eventually

PLAYER = Identity(Role.PLAYER, "someone")
NO_ALGORITHM = urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
UNSIGNED = f"{NO_ALGORITHM}.{Tokens(SECRET).issue(PLAYER, 86_400).split('.')[1]}."


@pytest.mark.parametrize(
    ("metadata", "reason"),
    [
        ((), "TOKEN_MISSING"),
        (bearer("nonsense"), "TOKEN_INVALID"),
        (bearer(Tokens("another secret entirely").issue(PLAYER, 600)), "TOKEN_INVALID"),
        (bearer(UNSIGNED), "TOKEN_INVALID"),
        (bearer(Tokens(SECRET).issue(PLAYER, -1)), "TOKEN_EXPIRED"),
    ],
    ids=["none", "nonsense", "forged", "unsigned", "expired"],
)
async def test_every_service_checks_tokens(services, stub, metadata, reason):
    calls = [
        (stub(TableServiceStub, services.tables[0]).GetTable, table_pb2.GetTableRequest()),
        (stub(CoachServiceStub, services.coaches[0]).Advise, coach_pb2.AdviseRequest()),
        (
            stub(MatchmakerServiceStub, services.matchmakers[0]).PlayComputer,
            matchmaker_pb2.PlayComputerRequest(),
        ),
    ]
    standings = stub(StandingsServiceStub, services.players[0])
    calls.append((standings.GetProfile, GetProfileRequest()))
    for method, request in calls:
        with refused(reason, "UNAUTHENTICATED"):
            await method(request, metadata=metadata)


async def test_only_services_call_internal_rpcs(services, guests, stub):
    (client,) = await guests(services, 1)
    calls = [
        (
            stub(HostingServiceStub, services.tables[0]).CreateTable,
            hosting_pb2.CreateTableRequest(),
        ),
        (
            stub(ComputerServiceStub, services.coaches[0]).ChooseMove,
            computer_pb2.ChooseMoveRequest(),
        ),
        (
            stub(ResultsServiceStub, services.matchmakers[0]).RecordResult,
            results_pb2.RecordResultRequest(),
        ),
    ]
    calls += [
        (stub(FeedServiceStub, services.players[0]).ListBlocks, ListBlocksRequest()),
        (stub(LivePlayServiceStub, services.matchmakers[0]).ClaimRedis, ClaimRedisRequest()),
    ]
    for method, request in calls:
        with refused("WRONG_KIND_OF_TOKEN", "PERMISSION_DENIED"):
            await method(request, metadata=bearer(client))


async def test_only_its_owner_sees_or_moves_for_a_seat(services, guests, stub):
    owner, stranger = await guests(services, 2)
    table = await owner.play_computer()
    await view_where(table, lambda view: view.legal_moves)
    service = stub(TableServiceStub, services.tables[0])
    calls = [
        (service.MakeMove, move_request(table, verb("raise"))),
        (service.GetTable, table_pb2.GetTableRequest(table_id=table.id)),
        (service.Resign, table_pb2.ResignRequest(table_id=table.id)),
        (service.ReclaimSeat, table_pb2.ReclaimSeatRequest(table_id=table.id)),
        (service.GetRecord, table_pb2.GetRecordRequest(table_id=table.id)),
    ]
    for method, request in calls:
        with refused("NOT_YOUR_TABLE", "PERMISSION_DENIED"):
            await method(request, metadata=bearer(stranger))
    with refused("NOT_YOUR_TABLE"):
        await stranger.join(table.id)


@pytest.mark.parametrize("table_id", ["", "0" * 24, "}:log {", "ა" * 500])
async def test_an_unknown_table_is_not_found(services, guests, table_id):
    (client,) = await guests(services, 1)
    with refused("TABLE_NOT_FOUND", "NOT_FOUND"):
        await client.join(table_id)


async def test_a_token_that_expires_in_mid_match_costs_no_seat(deploy, guests, stub):
    services = await deploy(token_seconds=1)
    (client,) = await guests(services, 1)
    first_token, table = bearer(client), await client.play_computer(target=7)
    service = stub(TableServiceStub, services.tables[0])

    async def has_expired():
        call = service.GetTable(table_pb2.GetTableRequest(table_id=table.id), metadata=first_token)
        return (await call.code()).name == "UNAUTHENTICATED"

    await eventually(has_expired)
    table.reconnect()
    await play_out(table)
    assert table.reconnections
    assert (await client.get_record(table.id))["players"][0]["name"] == "Player 0"


async def test_every_service_reports_its_health(services, stub):
    for process in services.processes:
        for name in ("", "liveness"):
            answer = await stub(HealthStub, process).Check(HealthCheckRequest(service=name))
            assert answer.status == HealthCheckResponse.SERVING
