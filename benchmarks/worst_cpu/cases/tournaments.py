"""A player's calls about tournaments."""

from typing import Any

from benchmarks.worst_cpu.cases.case import PAGE, Cases, Step
from benchmarks.worst_cpu.inputs import costly_text
from benchmarks.worst_cpu.population import tomorrow
from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Scene
from benchmarks.worst_cpu.transports import Send

cases = Cases()


def tournament_options() -> dict[str, Any]:
    terms = {"rules": {"variant": "VARIANT_FIVE_CARD"}, "length_seconds": 3600, "public": True}
    return {"name": costly_text(60), "starts_at": tomorrow(), **terms}


async def standings_query(scene: Scene) -> dict[str, Any]:
    return {"tournament": await scene.population.large_tournament(), **PAGE}


@cases("CreateTournament", "CancelTournament")
async def make_and_cancel(scene: Scene) -> Step:
    account = await scene.new_account("tournaments")

    async def step(send: Send) -> None:
        made = await send(by(account, "CreateTournament", options=tournament_options()))
        await send(by(account, "CancelTournament", tournament=made.message.tournament.code))

    return step


@cases("JoinTournament", "PauseEntry")
async def withdraw_and_enter(scene: Scene) -> list[Request]:
    code, account = await scene.population.large_tournament(), await scene.account()
    await account.client.join_tournament(code)
    return [by(account, method, tournament=code) for method in ("PauseEntry", "JoinTournament")]


@cases("GetTournament")
async def get_tournament(scene: Scene) -> Request:
    query = await standings_query(scene)
    return by(await scene.account(), "GetTournament", query=query)


@cases("WatchTournament")
async def watch_tournament(scene: Scene) -> Request:
    query = await standings_query(scene)
    return by(await scene.account("streams"), "WatchTournament", query=query).until()


cases.plain("ListTournaments", lambda scene: scene.population.large_tournament(), **PAGE)
cases.plain("ListTournaments:own", own=True, **PAGE)
