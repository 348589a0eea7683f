import asyncio

from bura_serving.runtime import tasks
from tests.support.waiting import eventually


async def test_a_failing_loop_is_restarted_and_fails_liveness_until_it_runs_again(monkeypatch):
    monkeypatch.setattr(tasks, "_FIRST_BACKOFF_SECONDS", 0.0001)
    monkeypatch.setattr(tasks, "_STEADY_SECONDS", 0.5)
    running, is_mended = tasks.Tasks(), False

    async def loop():
        assert is_mended
        await asyncio.Event().wait()

    running.keep_running(loop)
    await eventually(lambda: not tasks.every_loop_runs())
    is_mended = True
    await eventually(tasks.every_loop_runs)
    assert len(running) == 1
    await running.stop()
