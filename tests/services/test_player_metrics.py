"""The figures in the dashboard's row of players."""

import asyncio

import httpx

from bura_cli.hosting.children import free_port
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import seat_together
from tests.support.waiting import eventually


async def test_sign_ups_players_and_finished_matches_are_counted(deploy, guests, exits):
    services, ports = await deploy(), [free_port() for _ in range(3)]
    for process, port in zip(services.processes, ports, strict=True):
        await process.stop()
        process.settings = process.settings | {"metrics_port": port}
        await process.start()
    http = await exits.enter_async_context(httpx.AsyncClient(trust_env=False))

    async def shows(*lines):
        pages = [(await http.get(f"http://127.0.0.1:{port}/metrics")).text for port in ports]
        return set(lines) <= set("".join(pages).splitlines())

    *pair, third = await guests(services, 3)
    await third.register(unique_name(), PASSWORD)
    assert await shows(
        'bura_sign_ups_total{kind="guest"} 3.0', 'bura_sign_ups_total{kind="password"} 1.0'
    )
    table, _ = await seat_together(pair, variant="five-card")
    exits.callback(asyncio.create_task(third.find_match()).cancel)
    await eventually(lambda: shows("bura_players_playing 2.0", "bura_players_waiting 1.0"))
    await table.resign()
    assert await shows('bura_matches_finished_total{has_winner="true",variant="five-card"} 1.0')
