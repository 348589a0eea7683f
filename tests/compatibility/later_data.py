"""As sample_data.py, for the kinds of data that version 0.2.0 added."""

import asyncio
from contextlib import AsyncExitStack

from google.protobuf.json_format import MessageToDict

from bura.v1 import tournament_pb2
from bura_rules.replay import replay
from tests.support.accounts import PASSWORD
from tests.support.playing import plain_move, play_out, view_where
from tests.support.waiting import eventually
from tests.support.watching import id_of


async def populate(deployment):
    async with AsyncExitStack() as exits:
        player, rival, pest = [await exits.enter_async_context(deployment.connect()) for _ in "123"]
        await player.register("Later Player", PASSWORD)
        for guest in (rival, pest):
            await guest.sign_in_as_guest()
        await player.follow(id_of(rival))
        await player.block(id_of(pest))

        code = (await player.create_tournament("Stored cup", length=10, target=3)).code
        seats = [each.tournament_tables(code) for each in (player, rival)]
        _, lost = tables = await asyncio.gather(*map(anext, seats))
        await view_where(lost, lambda view: view.hand_number)
        await rival.pause_entry(code)
        await lost.resign()
        for each in seats:
            await each.aclose()

        async def has_finished():
            state = (await player.tournament(code)).tournament.state
            return state == tournament_pb2.TOURNAMENT_STATE_FINISHED

        await eventually(has_finished)
        await player.trainer.review(tables[0].id)
        puzzle = await player.trainer.daily_puzzle()
        await player.trainer.attempt(puzzle.id, puzzle.view.legal_moves[0])

        house = await player.play_computer(target=3, level="easy", house={"crawford": True})
        undone = await player.play_computer("five-card", target=3, level="easy")
        await undone.play(plain_move(await view_where(undone, lambda view: view.legal_moves)))
        practice = await player.take_back(undone.id)
        for table in (house, practice):
            await view_where(table, lambda view: view.legal_moves)
        return {"code": code, "live": [house.id, practice.id], "seen": await _seen_by(player, code)}


async def check_and_finish(deployment, expected):
    async with deployment.connect() as player:
        await player.sign_in("Later Player", PASSWORD)
        seen = await _seen_by(player, expected["code"])
        assert expected["seen"].pop("puzzles").items() <= seen["puzzles"].items()
        assert expected["seen"].items() <= seen.items()
        assert all(seen.values())
        for table_id in expected["live"]:
            await play_out(await player.join(table_id))
            assert replay(await player.get_record(table_id)).match.winner is not None


async def _seen_by(player, code):
    standings = await player.tournament_standings(code)
    return {
        "contacts": [[each.account.id, each.relation] async for each in player.contacts()],
        "standings": [[each.players[0].account_id, each.score] for each in standings],
        "puzzles": MessageToDict((await player.trainer.progress()).standing),
    }
