"""A bot that stays online, accepts challenges and rematches, and plays several tables at once.
It enters every public tournament that admits bots, and those whose codes are in BURA_TOURNAMENTS.
It shows the thin client at work. To put a player of your own online, `bura bot` is quicker.

BURA_PASSWORD=... python online_bot.py NAME [HOST:PORT]
"""

import asyncio
import math
import os
import sys
from contextlib import suppress

import bura_client
from bura.v1 import game_pb2 as game
from bura.v1 import invitation_pb2 as invitations
from bura.v1 import tournament_pb2 as tournaments

MAX_TABLES = 8
MAX_CLOCK_MS = 900_000  # A turn and the reserve together.
LOOK_SECONDS = 20
LIKING = [game.VERB_BURA, game.VERB_ACCEPT, game.VERB_BEAT, game.VERB_LEAD, game.VERB_THROW]


def choose(view: game.View) -> game.Move:
    moves = [move for move in view.legal_moves if move.verb in LIKING]
    return min(moves, key=lambda move: (LIKING.index(move.verb), sum(c.rank for c in move.cards)))


async def play(client: bura_client.Client, table_id: str) -> None:
    try:
        table = await client.join(table_id)
        claiming = asyncio.create_task(table.end_if_abandoned())  # Or it could wait for a day.
        async for view in table:
            if view.legal_moves:
                with suppress(bura_client.StaleMove):
                    await table.play(choose(view))
        await claiming
        print(table_id, "ended", table.view.score, flush=True)
    except bura_client.BuraError as error:  # The other tables go on.
        print(table_id, error, flush=True)


async def sign_in(client: bura_client.Client, name: str, password: str) -> str:
    """The first run registers the name."""
    try:
        return (await client.sign_in(name, password)).id
    except bura_client.BuraError as error:
        if error.reason != "WRONG_PASSWORD":
            raise
        return (await client.register(name, password, bot=True)).id


def awaits(info: invitations.Invitation, account_id: str) -> bool:
    unanswered = [seat.player.account_id for seat in info.seats if not seat.joined]
    is_offered = any(seat.joined and not seat.player.computer for seat in info.seats)
    is_open = info.state == invitations.INVITATION_STATE_OPEN
    return is_open and is_offered and account_id in unanswered


async def keep_entering(client: bura_client.Client, codes: list[str]) -> None:
    """Joining again ends any pause. In two-vs-two, two bots share a BURA_PARTNER_CODE."""
    reported: set[str] = set()
    while True:
        public = [each async for each in client.tournaments()]
        for_bots = [e.code for e in public if e.options.admission != tournaments.ADMISSION_PEOPLE]
        for code in [*codes, *for_bots]:
            try:
                info = (await client.tournament(code, page_size=1)).tournament
                has_pairs = info.options.rules.variant == game.VARIANT_TWO_VS_TWO
                partner_code = os.environ.get("BURA_PARTNER_CODE", "") if has_pairs else ""
                await client.join_tournament(code, partner_code=partner_code)
                news = f"entered {info.options.name}"
            except bura_client.BuraError as error:
                news = str(error)
            if code not in reported:
                print(code, news, flush=True)
            reported.add(code)
        await asyncio.sleep(LOOK_SECONDS)


async def stay_online(client: bura_client.Client, own_id: str) -> None:
    playing: dict[str, asyncio.Task[None]] = {}
    # Each state is whole, so after a restart the bot finds its matches and plays on.
    async for state in client.watch_account():
        live = [each.seating.table_id for each in state.tables]
        playing = {key: task for key, task in playing.items() if key in live or not task.done()}
        for table_id in set(live) - set(playing):
            playing[table_id] = asyncio.create_task(play(client, table_id))
        for info in (each for each in state.invitations if awaits(each, own_id)):
            # It may have been cancelled first. Or its maker is in another match, whose end will
            # bring a new state, and so another try.
            with suppress(bura_client.BuraError):
                if info.options.clock.turn_ms + info.options.clock.reserve_ms > MAX_CLOCK_MS:
                    await client.invitation(info).decline("clock")
                elif len(await client.live_tables()) < MAX_TABLES:
                    await client.invitation(info).join()
                else:
                    await client.invitation(info).decline("later")


async def main(name: str, server: str = "localhost:50051") -> None:
    async with bura_client.connect(server, patience=math.inf) as client:
        own_id = await sign_in(client, name, os.environ["BURA_PASSWORD"])
        print(name, "is online", flush=True)
        codes = os.environ.get("BURA_TOURNAMENTS", "").split()
        await asyncio.gather(stay_online(client, own_id), keep_entering(client, codes))


with suppress(KeyboardInterrupt):
    asyncio.run(main(*sys.argv[1:]))
