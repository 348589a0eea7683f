"""What the gateway charges for its own work, and whom it makes wait."""

import asyncio
import json
import secrets

import httpx
import pytest
from google.protobuf.json_format import MessageToDict
from websockets.asyncio.client import connect

from bura_serving.calls.budgets import streams_of
from tests.services.gateway.calling import Caller, detail
from tests.support.playing import bearer, move_request, view_where
from tests.support.waiting import eventually
from tests.support.watching import id_of

HOURS = 10_000
LONG_MOVE = {"requestId": "long", "move": {"cards": [{}] * 1400}}


@pytest.fixture
def address():
    return f"2001:db8:a{secrets.token_hex(2)[1:]}:a{secrets.token_hex(2)[1:]}::1"


@pytest.fixture
def caller(up, exits, address):
    async def with_token(token):
        headers = {"x-forwarded-for": address, **dict(bearer(token))}
        http = httpx.AsyncClient(base_url=up.gateway.url, headers=headers, trust_env=False)
        http.timeout = 60
        return Caller(None, await exits.enter_async_context(http))

    return with_token


@pytest.fixture
def charges(up, address, monkeypatch):
    """Seconds by payer, for this test's address and the accounts there."""
    charged, metering = {}, up.gateway.metering
    for budgets in (metering.budgets, metering.address_budgets):

        def note(payer, seconds, charge=budgets.charge):
            if address.removesuffix("1") in payer:
                charged[payer] = charged.get(payer, 0) + seconds
            charge(payer, seconds)

        monkeypatch.setattr(budgets, "charge", note)
    return charged


def payer_for(client, charges):
    (payer,) = [each for each in charges if each.startswith(id_of(client))]
    return payer


def forgive(budgets, payer):
    budgets.charge(payer, -HOURS)


async def why_refused(caller, move):
    return detail((await caller.post("TableService/MakeMove", move)).json()).reason


async def at_own_turn(client):
    table = await client.play_computer("five-card", level="easy")
    await view_where(table, lambda view: view.legal_moves)
    return table


async def test_a_debt_stops_only_its_own_callers_large_messages(
    up, guest, caller, charges, impatient
):
    client, neighbour = await guest(), await guest()
    table, own, theirs = await at_own_turn(client), await caller(client), await caller(neighbour)
    await own.call("TableService/GetTable", tableId=table.id)
    up.gateway.metering.budgets.charge(payer_for(client, charges), HOURS)

    assert await why_refused(own, LONG_MOVE) == "TOO_MANY_CALLS"
    assert await why_refused(theirs, LONG_MOVE) == "TABLE_NOT_FOUND"
    await own.call("TableService/MakeMove", **MessageToDict(move_request(table)))
    await own.call("TableService/Resign", tableId=table.id)


async def test_new_tokens_bring_no_new_budget(guest, caller, charges):
    client = await guest()
    for _ in range(3):
        await (await caller(secrets.token_hex())).post("MatchmakerService/ListLiveTables", {})
    assert len(charges) == 1

    token = client.credentials.access_token
    for each in (token, f" {token}"):  # Two digests, as after a refresh.
        await (await caller(each)).call("MatchmakerService/ListLiveTables")
    assert len(charges) == 2
    assert payer_for(client, charges)


async def test_a_player_does_not_wait_for_made_up_tokens_at_the_same_address(
    up, guest, caller, charges, monkeypatch
):
    monkeypatch.setattr("bura_serving.runtime.budgets.PATIENCE_SECONDS", HOURS)
    stranger = await caller("made up")
    await stranger.post("MatchmakerService/ListLiveTables", {})
    (their_address,) = charges
    up.gateway.metering.address_budgets.charge(their_address, HOURS)
    waiting = asyncio.create_task(stranger.post("TableService/MakeMove", {"requestId": "x" * 4000}))

    table = await at_own_turn(client := await guest())
    own = await caller(client)
    await own.call("TableService/MakeMove", **MessageToDict(move_request(table)))
    assert await why_refused(own, LONG_MOVE) == "TABLE_NOT_FOUND"
    assert not waiting.done()
    forgive(up.gateway.metering.address_budgets, their_address)
    assert (await waiting).status_code == 401


@pytest.fixture
def socket_at(up, exits, address):
    async def subscribe(table, client):
        socket = await exits.enter_async_context(
            connect(
                f"ws://{up.gateway.address}/api/play",
                subprotocols=["bura.v1.json"],
                additional_headers={"x-forwarded-for": address},
                proxy=None,
            )
        )
        await socket.send(dict(bearer(client))["authorization"])
        await socket.send(json.dumps({"subscribe": {"tableId": table.id}}))
        await socket.recv()
        return socket

    return subscribe


async def outcome_of(move, socket):
    await socket.send(json.dumps({"move": move}))
    while not (answer := json.loads(await socket.recv())).keys() & {"accepted", "refusal"}:
        pass
    return answer


async def test_long_moves_on_a_socket_are_charged_and_a_legal_one_passes_in_debt(
    up, guest, socket_at, charges
):
    table = await at_own_turn(client := await guest())
    flooding, playing = await socket_at(table, client), await socket_at(table, client)
    payer = streams_of(payer_for(client, charges))

    async def cost_of(move):
        before = charges[payer]
        assert "refusal" in await outcome_of(move, flooding)
        return charges[payer] - before

    await eventually(lambda: payer in charges)
    assert await cost_of(LONG_MOVE) > 5 * min([await cost_of({"requestId": "r"}) for _ in range(3)])

    up.gateway.metering.budgets.charge(payer, HOURS)
    waiting = asyncio.create_task(outcome_of(LONG_MOVE, flooding))
    assert "accepted" in await outcome_of(MessageToDict(move_request(table)), playing)
    assert not waiting.done()
    forgive(up.gateway.metering.budgets, payer)
    assert "refusal" in await waiting
