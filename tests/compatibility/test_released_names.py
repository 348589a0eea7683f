"""Names that version 0.1.0 registered, and that now count as the same."""

import pytest

from bura.v1.account_pb2 import RegisterRequest
from bura.v1.account_pb2_grpc import AccountServiceStub
from tests.support.accounts import PASSWORD
from tests.support.deployment import deployed
from tests.support.playing import bearer, refused
from tests.support.source_trees import release
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

NAMES = ["Tamar", "Tamar\u17b4", "Tarnar"]


async def test_each_signs_in_and_keeps_further_look_alikes_out(redis, guests, stub, tmp_path):
    async with deployed(tmp_path, redis, coaches=0, program=release("0.1.0").bura) as old:
        accounts, register = [], stub(AccountServiceStub, old.matchmakers[0]).Register
        for owner, name in zip(await guests(old, len(NAMES)), NAMES, strict=True):
            request = RegisterRequest(name=name, password=PASSWORD)
            accounts.append((await register(request, metadata=bearer(owner))).credentials.account)

    async def are_indexed():
        keys = await redis.keys("bura:skeleton:*")
        return keys and len((await redis.nodes[0].do("GET", keys[0])).splitlines()) == len(NAMES)

    async with deployed(tmp_path, redis, coaches=0) as new:
        owner, newcomer = await guests(new, 2)
        await eventually(are_indexed)
        for account in accounts:
            with refused("NAME_TAKEN"):
                await newcomer.register("Tamar\u17b5", PASSWORD)
            assert await owner.sign_in(account.name, PASSWORD) == account
            await owner.delete_account(PASSWORD)
        assert not await redis.keys("bura:skeleton:*")
        await newcomer.register("Tamar\u17b5", PASSWORD)
