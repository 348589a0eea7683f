"""A bot that plays one match against the computer: python bot.py [HOST:PORT]"""

import asyncio
import sys
from contextlib import suppress

import bura_client
from bura.v1 import game_pb2 as game

LIKING = [game.VERB_BURA, game.VERB_ACCEPT, game.VERB_BEAT, game.VERB_LEAD, game.VERB_THROW]


def choose(view: game.View) -> game.Move:
    """Beats when it can, and always with its lowest cards."""
    moves = [move for move in view.legal_moves if move.verb in LIKING]
    return min(moves, key=lambda move: (LIKING.index(move.verb), sum(c.rank for c in move.cards)))


async def main(server: str = "localhost:50051") -> None:
    async with bura_client.connect(server) as client:
        await client.sign_in_as_guest("Thrifty")
        table = await client.play_computer("five-card", target=7)
        async for view in table:  # It ends with the match, and reconnects by itself.
            if view.legal_moves:
                with suppress(bura_client.StaleMove):  # The game moved on first.
                    await table.play(choose(view))
        print(table.view.score, len((await client.get_record(table.id))["hands"]), "hands")


asyncio.run(main(*sys.argv[1:]))
