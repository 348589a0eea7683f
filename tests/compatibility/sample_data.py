"""A sample of each kind of stored data: creating it, and checking it on another deployment."""

import asyncio
from contextlib import AsyncExitStack

from google.protobuf.json_format import MessageToDict

from bura_rules.replay import replay
from bura_serving.auth.tokens import Role
from tests.support.accounts import PASSWORD, token_for
from tests.support.playing import plain_move, play_out, played, resigned_match, seat_together
from tests.support.waiting import eventually

# So that nothing in a fixture ages out, however late it is opened.
NO_EXPIRY = {"guest_days": 36_500, "record_days": 36_500}
_MOVES = 5


async def populate(deployment):
    """Returns what `check_and_finish` expects, as JSON."""
    async with AsyncExitStack() as exits:
        *clients, operator = [
            await exits.enter_async_context(deployment.connect()) for _ in "1234o"
        ]
        for number, client in enumerate(clients):
            await client.sign_in_as_guest(f"Player {number}")
        await clients[0].register("Stored Player", PASSWORD)
        finished = await resigned_match(clients[:2], rated=True)
        await eventually(lambda: played(clients[1]))

        code = (await clients[0].invite("two-vs-two", target=7)).code
        invited = [await client.join_invitation(code) for client in clients]
        of_four = await asyncio.gather(*(each.table() for each in invited))
        matches = [
            await seat_together(clients[:2], "three-card", target=7, rated=True),
            of_four,
            [await clients[0].play_computer("five-card", target=7, level="easy")],
        ]
        await matches[0][0].say("გამარჯობა")
        await matches[0][1].report(matches[0][0].seat, "kept for an operator")
        admin = operator.as_operator(token_for(Role.OPERATOR))
        live = []
        for tables in matches:
            for _ in range(_MOVES):
                seat, view = await _next_turn(clients, tables)
                await tables[seat].play(plain_move(view), view)
            await _next_turn(clients, tables)
            views = [await _view_at(client, tables[0].id) for client in clients[: len(tables)]]
            live.append({"id": tables[0].id, "views": list(map(_without_clock, views))})
        return {
            "refresh_tokens": [client.credentials.refresh_token for client in clients],
            "record": [finished.id, await clients[0].get_record(finished.id)],
            "ratings": await _ratings(clients[0]),
            "reports": [report.note async for report in admin.reports()],
            "live": live,
        }


async def check_and_finish(deployment, expected):
    async with AsyncExitStack() as exits:
        clients = []
        for token in expected["refresh_tokens"]:
            clients.append(await exits.enter_async_context(deployment.connect()))
            await clients[-1].sign_in_with_token(token)
        first = clients[0]
        await first.sign_in("Stored Player", PASSWORD)
        finished_id, record = expected["record"]
        assert record.items() <= (await first.get_record(finished_id)).items()
        assert [match.table.id async for match in first.history()] == [finished_id]
        assert await _ratings(first) == expected["ratings"] != []
        live_ids = {match["id"] for match in expected["live"]}
        assert {seating.table_id for seating in await first.live_tables()} == live_ids
        operator = await exits.enter_async_context(deployment.connect())
        admin = operator.as_operator(token_for(Role.OPERATOR))
        assert [report.note async for report in admin.reports()] == expected["reports"] != []
        assert (await admin.inspect_table(expected["live"][0]["id"])).chat[0].text == "გამარჯობა"

        await asyncio.gather(*(_finish(clients, match) for match in expected["live"]))

        async def all_are_counted():
            is_rated = await _ratings(first) != expected["ratings"]
            return is_rated and await played(first) > 2 and not await first.live_tables()

        await eventually(all_are_counted)


async def _finish(clients, match):
    tables = [await client.join(match["id"]) for client in clients[: len(match["views"])]]
    for table, view in zip(tables, match["views"], strict=True):
        assert view.items() <= _without_clock(table.view).items()
    await asyncio.gather(*(play_out(table, seed) for seed, table in enumerate(tables)))
    record = await clients[0].get_record(match["id"])
    assert "stopped" not in record
    assert replay(record).match.is_over


async def _next_turn(clients, tables):
    async def whose():
        for seat, table in enumerate(tables):
            if (view := await _view_at(clients[seat], table.id)).legal_moves:
                return seat, view
        return None

    return await eventually(whose)


async def _view_at(client, table_id):
    table = await client.join(table_id)
    await table.close()
    return table.view


def _without_clock(view):
    return {name: value for name, value in MessageToDict(view).items() if name != "timeLeft"}


async def _ratings(client):
    leaders = (await client.leaderboard("five-card")).leaders
    own = [standing.rating for standing in await client.standings()]
    return leaders and [own, [[each.account.name, each.standing.rating] for each in leaders]]
