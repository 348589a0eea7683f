"""A finished match, on one line."""

from google.protobuf.timestamp_pb2 import Timestamp

from bura.v1 import standings_pb2
from bura_terminal.narration import full_terms_text, marked_name


def minute_text(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M} UTC"


def match_line(match: standings_pb2.FinishedMatch, account_id: str) -> str:
    """From that account's side."""
    players = match.table.players
    seat = [player.account_id for player in players].index(account_id)
    side, outcome = seat % 2, "void"
    if match.result.HasField("winning_side") and not match.voided:
        outcome = "won" if match.result.winning_side == side else "lost"
    own, theirs = (match.score[side], match.score[1 - side]) if match.score else (0, 0)
    change = (
        f" ({match.rating_changes[seat]:+})" if match.rating_changes and not match.voided else ""
    )
    opponents = " and ".join(
        marked_name(each) + f" ({each.account_id})" * bool(each.account_id)
        for each in players[1 - side :: 2]
    )
    return (
        f"{minute_text(match.finished_at)}  {match.table.id}  {outcome} {own}-{theirs}{change}  "
        f"{full_terms_text(match.table)}, against {opponents}"
    )
