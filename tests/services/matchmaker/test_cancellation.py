"""A call that is cancelled at any of its writes is done whole, or not at all."""

import asyncio
from itertools import count

import pytest
from bura_players.accounts.revocations import RevocationList

from bura.v1 import account_pb2
from bura_matchmaker.throttle import Throttle
from bura_players.accounts.accounts import Accounts
from bura_players.accounts.store import AccountStore
from bura_serving.auth.revocations import Revocations
from bura_serving.auth.tokens import Identity, Role
from bura_serving.refusals import Reason, Refused
from tests.support.accounts import PASSWORD, unique_name


@pytest.fixture
async def redis(connect):
    return await connect()


async def was_cancelled(redis, step, work):
    """Cancels `work` once Redis has run that many of its scripts, before it hears the answer."""
    run, steps = redis.run, count(1)

    async def run_and_cancel(*arguments, **options):
        answer = await run(*arguments, **options)
        if next(steps) == step:
            task.cancel()
            await asyncio.sleep(0)
        return answer

    redis.run, task = run_and_cancel, asyncio.create_task(work)
    await asyncio.wait([task])
    redis.run = run
    if not task.cancelled():
        task.result()
    return task.cancelled()


@pytest.mark.parametrize(
    "change",
    [
        lambda accounts, caller: accounts.set_ban(caller.id, "Rude."),
        lambda accounts, caller: accounts.sign_out(caller, everywhere=True),
        lambda accounts, caller: accounts.register(caller, caller.name, PASSWORD, True, ""),
    ],
    ids=["ban", "sign-out", "register"],
)
async def test_a_stored_change_revokes_the_old_tokens(redis, bare_server, change):
    revocations = RevocationList(redis, 60, Revocations())
    accounts = Accounts(redis, AccountStore(redis, 1), revocations)
    for step in count(1):
        guest = (await accounts.add_guest(unique_name(), account_pb2.ACCOUNT_KIND_GUEST)).account
        claims = await bare_server.keys("bura:name:*")
        caller = Identity(Role.PLAYER, guest.id, guest.name)
        is_cancelled = await was_cancelled(redis, step, change(accounts, caller))
        stored = await accounts.store.get(guest.id)
        told = [each.account_id for each in (await revocations.since("")).revocations]
        assert (guest.id in told) == (stored.generation == 1)
        assert (set(claims) == set(await bare_server.keys("bura:name:*"))) == stored.is_guest
        if not is_cancelled:
            break
    assert step > 2


@pytest.mark.parametrize("step", [1, 2], ids=["charge", "refund"])
async def test_a_cancelled_attempt_is_no_wrong_guess(redis, step):
    throttle = Throttle(redis, "guesses", 1, Reason.TOO_MANY_ATTEMPTS)

    async def guess(failure=None):
        async with throttle.charging_failures("someone", Reason.WRONG_PASSWORD):
            if failure:
                raise Refused(failure, "Wrong.")

    assert await was_cancelled(redis, step, guess())
    with pytest.raises(Refused, match="Wrong"):
        await guess(Reason.WRONG_PASSWORD)
    with pytest.raises(Refused, match="Too many"):
        await guess()
