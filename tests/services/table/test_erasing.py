"""A deleted account's name and words leave the tables in Redis."""

import secrets

import pytest

from bura.internal.v1 import hosting_pb2, hosting_pb2_grpc, table_data_pb2, table_data_pb2_grpc
from bura.v1 import game_pb2, table_pb2
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_serving.auth.tokens import Role
from bura_serving.calls.text import ERASED_NAME
from bura_table.storage.keys import table_keys
from tests.support.accounts import token_for, unique_name
from tests.support.archives import new_account
from tests.support.playing import bearer, refused, seat_together
from tests.support.waiting import eventually


@pytest.fixture
def erase(stub):
    async def unfinished(services, account_id, *table_ids):
        data = stub(table_data_pb2_grpc.TableDataServiceStub, services.tables[0])
        request = table_data_pb2.EraseFromTablesRequest(account_id=account_id, table_ids=table_ids)
        response = await data.EraseFromTables(request, metadata=bearer(token_for(Role.SERVICE)))
        return response.unfinished_table_ids

    return unfinished


@pytest.mark.redis_layout
@pytest.mark.parametrize("replica", [0, 1])
async def test_an_opponent_sees_the_end_and_then_no_name(
    services, guests, exits, stub, operator, replica
):
    leaver = await exits.enter_async_context(services.connect(replica=1 - replica))
    await leaver.sign_in_as_guest(name := unique_name())
    (opponent,) = await guests(services, 1, replica=replica)
    left, table = await seat_together([leaver, opponent])
    await left.say(words := unique_name("Words"))
    replicas = [stub(TableServiceStub, each) for each in services.tables]
    watch = table_pb2.WatchTableRequest(subscription={"table_id": table.id, "stay_for_chat": True})

    async def answers():
        found = [await (await operator(services)).inspect_table(table.id)]
        for each in replicas:
            request = table_pb2.GetTableRequest(table_id=table.id)
            found.append(await each.GetTable(request, metadata=bearer(opponent)))
            found.append(await each.WatchTable(watch, metadata=bearer(opponent)).read())
        return list(map(str, found))

    assert all(name in each for each in await answers())
    staying = replicas[replica].WatchTable(watch, metadata=bearer(opponent))
    await staying.read()
    await leaver.delete_account()

    assert not [each for each in await answers() if name in each or words in each]
    record = await opponent.get_record(table.id)
    assert record["players"][left.seat]["name"] == ERASED_NAME
    assert record["stopped"] == {"reason": "resigned", "seat": left.seat}
    updates = [update async for update in table.updates()]
    while response := await staying.read():
        updates.append(response.update)
    assert not any(update.snapshot.reset for update in updates)
    result = table.view.match_result
    assert (result.winning_side, result.removal) == (table.seat, game_pb2.REMOVAL_DELETED)


async def test_a_table_is_unfinished_until_players_has_its_match(
    brisk_services, guests, erase, exits
):
    services, clients = brisk_services, await guests(brisk_services, 2)
    table, _ = await seat_together(clients)
    account_id = clients[0].credentials.account.id
    services.players[0].kill()
    assert await erase(services, new_account(), table.id, "0" * 24, "no id") == []
    assert await services.redis.keys(table_keys(table.id).log)

    unfinished = await erase(services, account_id, table.id)
    names = [each["name"] for each in (await clients[1].get_record(table.id))["players"]]
    await services.players[0].start()
    assert (unfinished, names[table.seat], names[1 - table.seat]) == (
        [table.id],
        ERASED_NAME,
        "Player 1",
    )

    async def is_finished():
        return not await erase(services, account_id, table.id)

    await eventually(is_finished)
    assert [each.table.id async for each in clients[1].history()] == [table.id]
    with refused("MALFORMED_REQUEST"):
        await erase(services, account_id, *[table.id] * 501)


async def test_a_table_that_erasing_missed_loses_the_name_on_delivery(services, guests, stub):
    """Nobody booked it, so no list of the account's tables has it."""
    (client,) = await guests(services, 1)
    player = {"account_id": client.credentials.account.id, "name": (name := unique_name())}
    await client.delete_account()
    table = {"id": (table_id := secrets.token_hex(12)), "rules": {"variant": 1}}
    hosting = stub(hosting_pb2_grpc.HostingServiceStub, services.tables[0])
    request = hosting_pb2.CreateTableRequest(
        table=table | {"players": [player, {"computer": True}]}
    )
    await hosting.CreateTable(request, metadata=bearer(token_for(Role.SERVICE)))
    async with services.connect() as other:
        admin = other.as_operator(token_for(Role.OPERATOR))
        assert name in str(await admin.inspect_table(table_id))
        await admin.end_table(table_id)

        async def has_lost_it():
            return name not in str(await admin.inspect_table(table_id))

        await eventually(has_lost_it)
