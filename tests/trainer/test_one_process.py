"""Under `bura up`, a browser reaches every part of the trainer through the gateway."""

import httpx
import pytest

import bura_client
from bura_cli.hosting.stack import stack
from tests.support.playing import bearer, play_out
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def test_a_browser_reaches_the_whole_trainer(exits, tmp_path):
    given = {"port": "0", "http_port": "0"}
    running = await exits.enter_async_context(stack(tmp_path, given, with_gateway=True))
    client = await exits.enter_async_context(bura_client.connect(running.server.address))
    await client.sign_in_as_guest("Nino")
    table = await client.play_computer(target=1)
    await play_out(table)
    http = httpx.AsyncClient(headers=bearer(client), timeout=60, trust_env=False)
    await exits.enter_async_context(http)

    async def call(method, **request):
        response = await http.post(f"{running.gateway.url}/api/bura.v1.{method}", json=request)
        assert response.status_code == 200, response.text
        return response.json()

    async def is_kept():
        return (await call("ReplayService/GetReview", tableId=table.id)).get("kept")

    lesson = await call("LessonService/GetLesson", lessonId="counting", language="ka")
    assert lesson["lesson"]["title"] == "თვლა 31-მდე"
    assert (await call("LessonService/AnswerLessonStep", lessonId="counting", choice=1))["correct"]
    puzzle = (await call("PuzzleService/GetDailyPuzzle"))["puzzle"]
    move = puzzle["view"]["legalMoves"][0]
    await call("PuzzleService/AttemptPuzzle", puzzleId=puzzle["id"], move=move)
    assert (await call("ReplayService/GetReplay", tableId=table.id))["positions"]
    await eventually(is_kept)
    progress = await call("ProgressService/GetProgress")
    assert progress["standing"]["tried"] == 1
    assert "unreviewedTableIds" not in progress
