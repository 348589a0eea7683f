"""What the services charge, whom they make wait, and whom they never do."""

import asyncio
import secrets

import grpc
import pytest

from bura.internal.v1.hosting_pb2 import CreateTableRequest
from bura.internal.v1.trainer_data_pb2 import ReadReviewRequest
from bura.internal.v1.trainer_data_pb2_grpc import TrainerDataServiceStub
from bura.v1 import account_pb2, table_pb2
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_client.table import view_in
from bura_serving.auth.tokens import Identity, Role
from bura_serving.calls import rpc
from bura_serving.calls.budgets import streams_of
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime import budgets
from bura_serving.runtime.budgets import Budgets
from bura_serving.runtime.cpu import Bill, billed
from tests.support.burning import burn
from tests.support.playing import bearer, move_request, plain_move, refused, view_where
from tests.support.waiting import eventually
from tests.support.watching import id_of

HOURS = 10_000


@pytest.fixture
def tables(up, stub):
    return stub(TableServiceStub, up.server)


async def own_turn_at_a_table(client):
    table = await client.play_computer("five-card", level="easy")
    await view_where(table, lambda view: view.legal_moves)
    return table


def put_in_debt(up, client):
    for account in (id_of(client), streams_of(id_of(client))):
        up.server.budgets.charge(account, HOURS)


async def test_a_debt_stops_other_calls_but_no_move_resume_or_resignation(
    up, guest, tables, impatient
):
    client, neighbour = await guest(), await guest()
    table, theirs = await own_turn_at_a_table(client), await own_turn_at_a_table(neighbour)
    put_in_debt(up, client)
    token = bearer(client)

    with refused("TOO_MANY_CALLS", "RESOURCE_EXHAUSTED"):
        await tables.GetTable(table_pb2.GetTableRequest(table_id=table.id), metadata=token)
    await tables.GetTable(table_pb2.GetTableRequest(table_id=theirs.id), metadata=bearer(neighbour))

    before = table.view.position
    await tables.MakeMove(move_request(table), metadata=token)
    await view_where(table, lambda view: view.position != before and view.legal_moves)
    await table.play(plain_move(table.view))

    resume = {"table_id": table.id, "resume_from": before}
    play = tables.Play(iter([table_pb2.PlayRequest(subscribe=resume)]), metadata=token)
    watch = tables.WatchTable(table_pb2.WatchTableRequest(subscription=resume), metadata=token)
    for stream in (play, watch):
        while not (view := view_in((await stream.read()).update)) or view.position == before:
            pass
        assert view.position.version > before.version
        stream.cancel()

    await tables.ReclaimSeat(table_pb2.ReclaimSeatRequest(table_id=table.id), metadata=token)
    assert await tables.Resign(table_pb2.ResignRequest(table_id=table.id), metadata=token)
    assert up.server.budgets.is_over(id_of(client))


async def test_a_move_that_is_far_too_long_waits_like_any_call(up, guest, tables, impatient):
    put_in_debt(up, client := await guest())
    request = table_pb2.MakeMoveRequest(move={"cards": [{}] * 1400})
    with refused("TOO_MANY_CALLS"):
        await tables.MakeMove(request, metadata=bearer(client))


async def test_a_burst_of_ordinary_calls_passes(guest, tables, monkeypatch):
    monkeypatch.setattr(budgets, "PATIENCE_SECONDS", 60)  # Other tests share the machine.
    table = await own_turn_at_a_table(client := await guest())
    request = table_pb2.GetTableRequest(table_id=table.id)
    calls = [tables.GetTable(request, metadata=bearer(client)) for _ in range(100)]
    assert all(each.snapshot.view.legal_moves for each in await asyncio.gather(*calls))


@pytest.fixture
def charges(monkeypatch):
    """Seconds by account, in every budget."""
    charged, charge = {}, Budgets.charge

    def note(self, account, seconds):
        charged[account] = charged.get(account, 0) + seconds
        charge(self, account, seconds)

    monkeypatch.setattr(Budgets, "charge", note)
    return charged


async def test_a_caller_pays_for_what_its_call_costs_another_service(guest, charges, monkeypatch):
    def parse_slowly(kind, data, max_bytes):
        burn(0.1 * (kind is CreateTableRequest))
        return parse(kind, data, max_bytes)

    client, parse = await guest(), rpc._parse
    await (await guest()).play_computer()  # A method's first call is free.
    monkeypatch.setattr(rpc, "_parse", parse_slowly)
    await client.play_computer()
    assert charges[id_of(client)] >= 0.1


async def test_what_another_service_spends_on_a_refusal_is_charged_too(up, monkeypatch):
    def parse_slowly(kind, data, max_bytes):
        if kind is not ReadReviewRequest:
            return parse(kind, data, max_bytes)
        burn(0.05)
        raise Refused(Reason.MALFORMED_REQUEST, "No.")

    async def ask():
        with refused("MALFORMED_REQUEST"):
            await service.ReadReview(ReadReviewRequest(), metadata=peer.metadata)

    peer, parse = up.server.peer(up.server.inner_address, "tests"), rpc._parse
    service = TrainerDataServiceStub(peer.channel)
    monkeypatch.setattr(rpc, "_parse", parse_slowly)
    await ask()  # A method's first call is free.
    await billed(ask(), bill := Bill())
    assert bill.seconds >= 0.05


async def test_a_watcher_pays_for_its_own_stream(up, guest, tables, charges):
    player, watcher = await guest(), await guest()
    table = await player.play_computer("five-card", level="easy", public=True)
    watched = table_pb2.WatchTableRequest(subscription={"table_id": table.id, "spectate": True})
    stream = tables.WatchTable(watched, metadata=bearer(watcher))
    await stream.read()
    await table.resign()
    while await stream.read() is not grpc.aio.EOF:
        pass
    await eventually(lambda: charges.get(streams_of(id_of(watcher))))


def from_address(address, token=""):
    return (("x-forwarded-for", address), *(bearer(token) if token else ()))


@pytest.fixture
def spend_everything(monkeypatch):
    """Whoever is charged during it is left deep in debt."""
    charge = Budgets.charge

    async def spend(call):
        def overcharge(self, account, seconds):
            charge(self, account, HOURS if "192.0.2." in account else seconds)

        with monkeypatch.context() as patches:
            patches.setattr(Budgets, "charge", overcharge)
            await asyncio.gather(call(), return_exceptions=True)

    return spend


async def test_a_neighbour_with_no_token_stops_nobody_who_has_signed_in(
    up, guest, stub, tables, spend_everything, impatient, monkeypatch
):
    accounts, address = stub(AccountServiceStub, up.server), "192.0.2.1"
    table = await own_turn_at_a_table(client := await guest())
    credentials, get = client.credentials, table_pb2.GetTableRequest(table_id=table.id)

    def sign_up(address=address):
        request = account_pb2.SignInAsGuestRequest()
        return accounts.SignInAsGuest(request, metadata=from_address(address))

    await spend_everything(sign_up)
    await spend_everything(lambda: tables.GetTable(get, metadata=from_address(address, "made up")))
    with refused("TOO_MANY_CALLS"):
        await sign_up()
    await sign_up("192.0.2.2")

    refresh = account_pb2.RefreshTokenRequest(refresh_token=credentials.refresh_token)
    await accounts.RefreshToken(refresh, metadata=from_address(address))
    await tables.GetTable(get, metadata=from_address(address, credentials.access_token))

    monkeypatch.setattr(budgets, "PATIENCE_SECONDS", HOURS)
    made_up = tables.GetTable(get, metadata=from_address(address, secrets.token_hex()))
    expired = up.server.tokens.issue(Identity(Role.PLAYER, id_of(client)), -60)
    with refused("TOKEN_EXPIRED"):
        await tables.GetTable(get, metadata=from_address(address, expired), timeout=30)
    assert made_up.cancel()


async def test_the_port_reads_no_more_than_256_kb_and_services_still_send_more(up, guest, tables):
    request = table_pb2.MakeMoveRequest(request_id="x" * 4_000_000)
    with pytest.raises(grpc.aio.AioRpcError, match=r"larger than max \(4000005 vs. 262144\)"):
        await tables.MakeMove(request, metadata=bearer(await guest()))

    peer = up.server.peer(up.server.inner_address, "tests")
    long = ReadReviewRequest(table_id="x" * 4_000_000)
    with refused("MALFORMED_REQUEST"):  # By the servicer, so it has arrived.
        await TrainerDataServiceStub(peer.channel).ReadReview(long, metadata=peer.metadata)
