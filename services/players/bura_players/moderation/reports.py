"""Players' reports, until they are dismissed or outlive their retention."""

from collections.abc import Sequence
from copy import copy

from sqlalchemy import Connection, func, or_, select

from bura.v1.admin_pb2 import Report
from bura.v1.notice_pb2 import Notice
from bura_players.accounts.erased import erased_among
from bura_players.moderation import notices
from bura_players.storage.schema.moderation import report_seats, reports
from bura_players.times import timestamp
from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused

MAX_REPORTS, MAX_REPORTS_ON_A_SEAT = 10_000, 10

_BATCH_SIZE = 500


def add(connection: Connection, made: Report, now_ms: int) -> None:
    """One that repeats an earlier report in full, chat included, is taken for a retry."""
    report = copy(made)
    _erase(report, erased_among(connection, _accounts_in(report)))
    seats = report.reporter_seat, report.reported_seat
    at_the_table = select(reports.c.report).where(reports.c.table_id == report.table.id)
    found = map(Report.FromString, connection.scalars(at_the_table))
    earlier = [each for each in found if (each.reporter_seat, each.reported_seat) == seats]
    if any((each.note, each.chat) == (report.note, report.chat) for each in earlier):
        return
    if len(earlier) >= MAX_REPORTS_ON_A_SEAT:
        raise _too_many(f"Your {MAX_REPORTS_ON_A_SEAT} reports on that seat are still unread.")
    if count(connection) >= MAX_REPORTS:
        raise _too_many("The operators have too many reports unread.")
    made_ms = max([now_ms, *(each.made_at.ToMilliseconds() + 1 for each in earlier)])
    report.id = f"{made_ms:015}.{report.table.id}-{seats[0]}-{seats[1]}"
    report.made_at.CopyFrom(timestamp(made_ms))
    insert(connection, report)


def insert(connection: Connection, report: Report) -> None:
    """One that has its id and its time."""
    players = report.table.players
    row = {
        "id": report.id,
        "made_ms": report.made_at.ToMilliseconds(),
        "table_id": report.table.id,
        "reporter_id": _reporter_of(report),
        "reported_id": players[report.reported_seat].account_id,
        "report": report.SerializeToString(),
    }
    connection.execute(reports.insert(), row)
    if seats := [{"account_id": each, "report_id": report.id} for each in _accounts_in(report)]:
        connection.execute(report_seats.insert(), seats)


def page(
    connection: Connection, account_id: str, after: str, size: int, only_own: bool = False
) -> list[Report]:
    """Oldest first. With an account, those by it, and unless `only_own` those about it."""
    query = select(reports.c.report).where(reports.c.id > after).order_by(reports.c.id).limit(size)
    if account_id:
        ends = [reports.c.reporter_id, *[reports.c.reported_id] * (not only_own)]
        query = query.where(or_(*(each == account_id for each in ends)))
    return list(map(Report.FromString, connection.scalars(query)))


def delete(connection: Connection, report_ids: Sequence[str]) -> list[Report]:
    connection.execute(report_seats.delete().where(report_seats.c.report_id.in_(report_ids)))
    deleting = reports.delete().where(reports.c.id.in_(report_ids)).returning(reports.c.report)
    return list(map(Report.FromString, connection.scalars(deleting)))


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(reports)).scalar_one()


def close(connection: Connection, report_id: str, about: str) -> None:
    """For one that staff have acted on. Nothing happens if it has gone, as on a retry."""
    for report in delete(connection, [report_id] if report_id.isprintable() else []):
        if about not in _accounts_in(report):
            raise Refused(Reason.MALFORMED_REQUEST, "That account is not in that report.")
        if (reporter := _reporter_of(report)) not in ("", about):
            notices.tell(connection, reporter, Notice(reported_table_id=report.table.id))


def delete_old(connection: Connection, before_ms: int) -> int:
    """One batch."""
    old = select(reports.c.id).where(reports.c.made_ms < before_ms).limit(_BATCH_SIZE)
    ids = connection.scalars(old).all()
    return len(delete(connection, ids)) if ids else 0


def erase(connection: Connection, account_id: str) -> None:
    """Takes out an account's name, its notes and its chat."""
    naming = select(report_seats.c.report_id).where(report_seats.c.account_id == account_id)
    found = connection.scalars(select(reports.c.report).where(reports.c.id.in_(naming))).all()
    for report in map(Report.FromString, found):
        _erase(report, {account_id})
        chosen = reports.update().where(reports.c.id == report.id)
        connection.execute(chosen.values(report=report.SerializeToString()))


def _erase(report: Report, account_ids: set[str]) -> None:
    for seat, player in enumerate(report.table.players):
        if player.account_id in account_ids:
            player.name = ERASED_NAME
            others = [message for message in report.chat if message.seat != seat]
            report.ClearField("chat")
            report.chat.extend(others)
            if report.reporter_seat == seat:
                report.note = ""


def _reporter_of(report: Report) -> str:
    return (
        "" if report.HasField("finding") else report.table.players[report.reporter_seat].account_id
    )


def _accounts_in(report: Report) -> set[str]:
    return {player.account_id for player in report.table.players} - {""}


def _too_many(sentence: str) -> Refused:
    return Refused(Reason.TOO_MANY_REPORTS, sentence, retry_after=600)
