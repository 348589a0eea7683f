"""What happened at a table, and when."""

from bura.v1 import admin_pb2 as api
from bura.v1 import game_pb2, table_pb2
from bura_cli.commands.admin.operation import operation
from bura_cli.commands.admin.tables import TableId
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin
from bura_client.notation import move_text
from bura_terminal.narration import Narrator, listing_text

_HAPPENINGS = {
    api.TIMELINE_EVENT_KIND_OPENED: "the table opens",
    api.TIMELINE_EVENT_KIND_SEAT_TAKEN: "sits down",
    api.TIMELINE_EVENT_KIND_RETURNED: "takes the seat back",
    api.TIMELINE_EVENT_KIND_STOPPED: "the match is stopped",
}
_MAKERS = {
    table_pb2.MOVE_ORIGIN_PLAYER: "by the player",
    table_pb2.MOVE_ORIGIN_COMPUTER: "by the computer",
    table_pb2.MOVE_ORIGIN_FALLBACK: "by the server, with no answer from the coach",
    table_pb2.MOVE_ORIGIN_TIMEOUT: "by the server, when time ran out",
    table_pb2.MOVE_ORIGIN_STAND_IN: "by the computer, standing in",
}


@operation
async def match(admin: Admin, table: TableId, as_json: JsonOption = False) -> None:
    """Show each move of a match, when it was made, and by whom or what."""
    timeline = await admin.timeline(table.strip().lower())
    narrator = Narrator(timeline.table)
    ending = "The match is live, so hidden cards are left out."
    if timeline.HasField("result"):
        ending = narrator.match_result(
            game_pb2.View(score=timeline.score, match_result=timeline.result)
        )
    lines = [
        listing_text(timeline.table),
        *(
            f"  seat {seat}  {player.account_id:20}  {player.name}"
            for seat, player in enumerate(timeline.table.players)
        ),
        *(_event_line(event, narrator) for event in timeline.events),
        ending,
    ]
    print_message(timeline, as_json, "\n".join(lines))


def _event_line(event: api.TimelineEvent, narrator: Narrator) -> str:
    when = event.at.ToDatetime().isoformat(" ", "milliseconds")
    who = f"{narrator.names[event.seat]}: " if event.HasField("seat") else ""
    if event.kind == api.TIMELINE_EVENT_KIND_DEALT:
        what = f"hand {event.hand_number} is dealt"
    elif event.kind == api.TIMELINE_EVENT_KIND_MOVED:
        unseen = f" {event.move.unseen_count} face down" * bool(event.move.unseen_count)
        what = f"{move_text(event.move)}{unseen}, {_MAKERS[event.origin]}"
    else:
        what = _HAPPENINGS[event.kind]
    return f"{when} UTC  {who}{what}"
