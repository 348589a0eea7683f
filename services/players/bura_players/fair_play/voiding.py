"""Making matches count for nothing. The mark on a match and its refunds are one transaction."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, select

from bura.v1.moderation_pb2 import VoidMatchesResponse
from bura.v1.notice_pb2 import Notice, Refund
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.checks import TABLE_ID
from bura_players.matches import history
from bura_players.matches.match import HistoryKey, accounts_in, is_contested
from bura_players.moderation import audit, notices
from bura_players.ratings import standings
from bura_players.storage.schema.matches import matches
from bura_players.tournaments import disqualified
from bura_serving.calls.audit import audit_entry
from bura_serving.refusals import Reason, Refused

AT_ONCE = 100


def won_since(connection: Connection, account_id: str, since_ms: int) -> list[str]:
    """The ids of its rated and tournament matches, newest first."""
    found, cursor = list[str](), b""
    while rows := history.page(connection, history.Filter(account_id), cursor, 500):
        for match in (FinishedMatch.FromString(row.summary) for row in rows):
            if match.finished_at.ToMilliseconds() < since_ms:
                return found
            winners = match.table.players[match.result.winning_side :: 2]
            if is_contested(match) and any(each.account_id == account_id for each in winners):
                found.append(match.table.id)
            cursor = HistoryKey.of(match).cursor
    return found


def void(
    connection: Connection, account_id: str, table_ids: Sequence[str], author: str, reason: str
) -> VoidMatchesResponse:
    """A match that is void already gives only its tournament, so that a retry finishes the rest."""
    done, refunds = VoidMatchesResponse(), defaultdict[tuple[str, int], Refund](Refund)
    for table_id in table_ids:
        match = _own_match(connection, account_id, table_id)
        if match.table.HasField("tournament"):
            disqualified.store(connection, match.table.tournament.id, account_id, True)
            done.tournament_ids.append(match.table.tournament.id)
        if match.voided:
            continue
        match.voided = True
        stored = matches.update().filter_by(table_id=table_id)
        connection.execute(stored.values(summary=match.SerializeToString()))
        standings.uncount(connection, match)
        audit.append(connection, [audit_entry(author, "void", account_id, table_id, reason)])
        done.table_ids.append(table_id)
        for player, change in zip(match.table.players, match.rating_changes, strict=False):
            if change < 0:
                refund = refunds[player.account_id, match.table.rules.variant]
                refund.variant, refund.points = match.table.rules.variant, refund.points - change
                refund.table_ids.append(table_id)
    for (refunded, _), refund in refunds.items():
        if refunded != account_id:  # One who threw a match is no victim.
            notices.tell(connection, refunded, Notice(refund=refund))
    done.refunded_players = len({refunded for refunded, _ in refunds})
    done.refunded_points = sum(each.points for each in refunds.values())
    return done


def _own_match(connection: Connection, account_id: str, table_id: str) -> FinishedMatch:
    query = select(matches.c.summary).filter_by(table_id=table_id, is_result=True)
    stored = connection.scalar(query) if TABLE_ID.fullmatch(table_id) else None
    match = FinishedMatch.FromString(stored or b"")
    if account_id not in accounts_in(match) or not is_contested(match):
        sentence = "That is not a finished rated or tournament match of that player's."
        raise Refused(Reason.TABLE_NOT_FOUND, f"{sentence} Nothing was voided.")
    return match
