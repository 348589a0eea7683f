"""Playing one match to its end."""

import asyncio
import math

from bura.v1 import game_pb2 as game
from bura.v1 import table_pb2
from bura_cli.bot.log import log
from bura_cli.bot.pool import Pool
from bura_client import BuraError, StaleMove, Table
from bura_client.notation import move_text, variant_text
from bura_client.table import view_in
from bura_coach.arena.functions import PlayerFailed
from bura_rules.errors import RulesError
from bura_rules.plain_moves import simple_move
from bura_wire.cards import move_to_proto
from bura_wire.updates import view_from_update

_SHARE_OF_RESERVE = 0.25
_SENDING_SECONDS = 1.0


async def play_match(table: Table, pool: Pool) -> None:
    """Raises `BuraError` if the table is lost."""
    opponents = " and ".join(each.name for each in table.info.players[1 - table.seat % 2 :: 2])
    log(f"Table {table.id}: playing {variant_text(table.info.rules.variant)} against {opponents}.")
    with pool.serving(table.id):
        tasks = [asyncio.create_task(table.end_if_abandoned())]
        try:
            async for update in table.updates():
                if view := view_in(update):
                    for overtaken in tasks[1:]:
                        overtaken.cancel()
                    del tasks[1:]
                    if view.legal_moves:
                        tasks.append(asyncio.create_task(_move(table, pool, update, view)))
        finally:
            for task in tasks:
                task.cancel()
    log(f"Table {table.id}: {_result_text(table.view)}.")


def seconds_to_think(view: game.View) -> float:
    """The turn and a share of the reserve, which so lasts the match, less time to send the move."""
    if not view.HasField("time_left"):
        return math.inf
    left = view.time_left
    seconds = (left.turn_ms + _SHARE_OF_RESERVE * left.reserve_ms[view.seat]) / 1000
    return seconds - min(_SENDING_SECONDS, seconds / 2)


async def _move(table: Table, pool: Pool, update: table_pb2.Update, view: game.View) -> None:
    try:
        move = move_to_proto(await pool.choose(table.id, update, seconds_to_think(view)))
    except PlayerFailed as failure:
        move = _safe_move(update, view)
        log(f"Table {table.id}: {str(failure).rstrip('.')}. Playing {move_text(move)} instead.")
    try:
        await table.play(move, view)
    except StaleMove:
        pass
    except BuraError as error:
        log(f"Table {table.id}: the move was refused. {error}")


def _safe_move(update: table_pb2.Update, view: game.View) -> game.Move:
    try:
        hand = view_from_update(update).hand
    except RulesError:  # A newer server may have rules that these do not know.
        return view.legal_moves[0]
    assert hand is not None
    return move_to_proto(simple_move(hand))


def _result_text(view: game.View) -> str:
    result, side = view.match_result, view.seat % 2
    end = game.MatchEnd.Name(result.end).removeprefix("MATCH_END_").lower()
    if not result.HasField("winning_side"):
        return end
    how = "" if result.end == game.MATCH_END_SCORE else f" ({'claimed' if result.claim else end})"
    outcome = "won" if result.winning_side == side else "lost"
    return f"{outcome} at {view.score[side]} to {view.score[1 - side]}{how}"
