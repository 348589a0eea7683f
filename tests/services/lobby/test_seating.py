"""Nobody is seated twice, by any route, however late a script reaches Redis."""

import asyncio

import pytest

from tests.compatibility.releases import Released
from tests.services.lobby.seating_model import SETTINGS, LateScripts, SeatingModel
from tests.support.deployment import Deployment
from tests.support.watching import as_bot


@pytest.fixture
def walk(exits, redis, guests, operator):
    """Starts a deployment, and returns the model that has walked it."""

    async def run(site):
        late = await exits.enter_async_context(LateScripts(redis.nodes[0]))
        for process in site.matchmakers:
            url = redis.url.replace(redis.nodes[0].address, late.address)
            process.settings = process.settings | {"redis_url": url}
        for process in site.processes:
            exits.callback(process.kill)
        await asyncio.gather(*(process.start() for process in site.processes))
        admin = await operator(site)
        *people, bot = await guests(site, 6)
        model = SeatingModel(exits, site, late, admin, people, await as_bot(bot), seed=1)
        await model.walk(400)
        return model

    return run


@pytest.mark.extended
async def test_no_walk_seats_a_person_twice_or_keeps_a_free_one_waiting(walk, tmp_path, redis):
    site = Deployment(tmp_path, redis, matchmakers=2, coaches=0, calls_per_second=5000, **SETTINGS)
    model = await walk(site)
    assert not model.faults, model.steps[: min(model.faults.values())]
    assert not site.failures_logged


@pytest.mark.release
async def test_the_model_finds_the_double_seats_of_an_earlier_release(walk, tmp_path, redis):
    site = Released("0.2.0", tmp_path, redis, calls_per_second=5000, **SETTINGS)
    found = (await walk(site)).faults
    assert found.keys() >= {
        ("tournament", "challenge"),
        ("clocked", "listing"),
        ("rated", "late search"),
        ("rated", "repeated search"),
    }
