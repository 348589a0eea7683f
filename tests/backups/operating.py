"""An operator's commands against a running deployment, and the data to try them on."""

import asyncio

from tests.support.processes import bura

_FILL = """
for number = ARGV[1], ARGV[2] do
  redis.call('SET', string.format('bura:{standings-five-card}:applied:%024x', number), '[8, -8]', 'EX', 86400)
end
"""  # noqa: E501


async def admin(deployment, *words, **settings):
    """With the settings of a matchmaker, as in its pod."""
    settings = deployment.matchmakers[0].settings | settings
    return await asyncio.to_thread(bura, "admin", *words, **settings)


async def succeeds(deployment, *words, **settings):
    done = await admin(deployment, *words, **settings)
    assert done.returncode == 0, done.stderr
    return done


async def fill(redis, count):
    """With the marks of counted matches, which all have one hash tag."""
    for start in range(0, count, 5000):
        await redis.nodes[0].do("EVAL", _FILL, 0, start + 1, min(start + 5000, count))
