"""A call that is cancelled at any of its writes is done whole, or not at all."""

import asyncio
from itertools import count

import pytest

from bura_matchmaker.throttle import Throttle
from bura_serving.refusals import Reason, Refused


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
