"""Keeping a match's evidence, and reporting what it adds up to. Nobody is punished here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, select

from bura.internal.v1.archiving_pb2 import Timeline
from bura.internal.v1.screening_pb2 import Evidence, SeatScreening
from bura.v1 import moderation_pb2 as api
from bura.v1.account_pb2 import ACCOUNT_KIND_BOT
from bura.v1.admin_pb2 import Report
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts import rows as accounts
from bura_players.fair_play import queue
from bura_players.fair_play.scores import MATCHES_WEIGHED, TESTS, Screened, threshold_among
from bura_players.matches import store as match_store
from bura_players.moderation import reports
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.fair_play import coach_questions, screening_scores, screenings
from bura_players.storage.schema.matches import matches
from bura_players.times import now_ms, timestamp

EVIDENCE_DAYS, QUESTION_DAYS = 90, 1

_DECISIONS_SHOWN = 12
_SITE_SAMPLE = 2000
_POSITIONS_ASKED = 3
_CLOCK_SKEW_MS = 1000
"""How far a coach's clock may be ahead of a table's."""
_ASKING_EXPLANATIONS = ("Someone who could see the player's cards may have asked by themselves.",)


def store(connection: Connection, table_id: str, seats: Sequence[SeatScreening]) -> None:
    position = connection.scalar(select(matches.c.position).filter_by(table_id=table_id))
    if position is None or not queue.take(connection, position):
        return
    found = match_store.get(connection, table_id)
    if not found or len(seats) != len(players := found.match.table.players):
        return
    match, timeline = found.match, found.details.timeline
    present = accounts.profiles(connection, [each.account_id for each in players])
    for seat, player in enumerate(players):
        if player.account_id in present:
            _keep(connection, match, position, seat, seats[seat].evidence)
            for kind in _kinds_for(match, seat):
                _weigh(connection, match, position, seat, kind)
            if player.kind != ACCOUNT_KIND_BOT:
                _look_for_questions(connection, match, timeline, seat, seats[seat])


def _kinds_for(match: FinishedMatch, seat: int) -> Iterable[api.FindingKind.ValueType]:
    """A bot may use any engine. A pair is weighed once, under the lower of its ids."""
    players = match.table.players
    yield api.FINDING_KIND_THROWING
    if players[seat].kind != ACCOUNT_KIND_BOT:
        yield api.FINDING_KIND_FOLLOWING
    if players[seat].account_id < _partner_of(match, seat):
        yield api.FINDING_KIND_PEEKING


def _partner_of(match: FinishedMatch, seat: int) -> str:
    players = match.table.players
    return players[(seat + 2) % 4].account_id if len(players) == 4 else ""


def _keep(
    connection: Connection, match: FinishedMatch, position: int, seat: int, evidence: Evidence
) -> None:
    players = match.table.players
    row = {
        "account_id": players[seat].account_id,
        "variant": match.table.rules.variant,
        "position": position,
        "table_id": match.table.id,
        "finished_ms": match.finished_at.ToMilliseconds(),
        "partner_id": _partner_of(match, seat),
        "opponent_id": min(each.account_id for each in players[1 - seat % 2 :: 2]),
        "evidence": evidence.SerializeToString(),
    }
    upsert(connection, screenings, [row])


def _weigh(
    connection: Connection,
    match: FinishedMatch,
    position: int,
    seat: int,
    kind: api.FindingKind.ValueType,
) -> None:
    test, variant = TESTS[kind], match.table.rules.variant
    own: dict[str, Any] = {"account_id": match.table.players[seat].account_id, "variant": variant}
    reported = select(screening_scores.c.reported_position).filter_by(**own, kind=kind)
    reported_position = connection.scalar(reported) or 0
    query = select(screenings).filter_by(**own).where(screenings.c.position > reported_position)
    rows = connection.execute(query.order_by(screenings.c.position.desc()).limit(MATCHES_WEIGHED))
    screened = [
        Screened(row.table_id, row.partner_id, row.opponent_id, Evidence.FromString(row.evidence))
        for row in rows
    ]
    if not screened:
        return
    score = test.score(screened)
    if score.value >= test.threshold_in(variant) and score.value >= (
        bar := _threshold(connection, variant, kind)
    ):
        finding = api.Finding(
            kind=kind,
            score=score.value,
            threshold=bar,
            table_ids=[each.table_id for each in score.matches],
            decisions=_weightiest(
                d for e in score.matches for d in e.evidence.flagged[kind].decisions
            ),
            other_explanations=test.other_explanations,
            other_account_id=score.other_account_id,
        )
        if _report(connection, match, seat, finding, score.summary):
            reported_position = position
    scored = {"score": score.value, "reported_position": reported_position, "scored_ms": now_ms()}
    upsert(connection, screening_scores, [own | {"kind": kind} | scored])


def _threshold(connection: Connection, variant: int, kind: api.FindingKind.ValueType) -> float:
    query = select(screening_scores.c.score).filter_by(variant=variant, kind=kind)
    latest = query.order_by(screening_scores.c.scored_ms.desc()).limit(_SITE_SAMPLE)
    return threshold_among(TESTS[kind].threshold_in(variant), connection.scalars(latest).all())


def _look_for_questions(
    connection: Connection,
    match: FinishedMatch,
    timeline: Timeline,
    seat: int,
    screened: SeatScreening,
) -> None:
    column, positions = coach_questions.c, screened.positions
    # Unlike `finished_at`, the timeline counts the time for which the table's clock stood still.
    opened_ms = timeline.opened_at.ToMilliseconds()
    ended_ms = opened_ms + sum(event.elapsed_ms for event in timeline.events)
    during = column.asked_ms.between(opened_ms, ended_ms + _CLOCK_SKEW_MS)
    query = select(column.account_id, column.digest).where(
        column.digest.in_(list(positions)), during
    )
    asked = defaultdict[str, set[str]](set)
    for account_id, digest in connection.execute(query):
        asked[account_id].add(digest)
    asker = max(asked, key=lambda each: len(asked[each]), default="")
    if (count := len(asked[asker])) >= _POSITIONS_ASKED:
        finding = api.Finding(
            kind=api.FINDING_KIND_ASKING,
            score=count,
            threshold=_POSITIONS_ASKED,
            table_ids=[match.table.id],
            decisions=_weightiest(positions[digest] for digest in asked[asker]),
            other_explanations=_ASKING_EXPLANATIONS,
            other_account_id=asker,
        )
        summary = (
            f"During the match, another account asked the coach about {count} of its positions."
        )
        _report(connection, match, seat, finding, summary)


def _weightiest(decisions: Iterable[api.FlaggedDecision]) -> list[api.FlaggedDecision]:
    in_order = sorted(decisions, key=lambda each: (-each.weight, each.hand, each.number))
    return in_order[:_DECISIONS_SHOWN]


def _report(
    connection: Connection, match: FinishedMatch, seat: int, finding: api.Finding, summary: str
) -> bool:
    """Half the queue is left for players' own reports."""
    if reports.count(connection) >= reports.MAX_REPORTS // 2:
        return False
    report = Report(
        id=f"{(now := now_ms()):015}.{match.table.id}-{seat}-f{finding.kind}",
        made_at=timestamp(now),
        table=match.table,
        reporter_seat=seat,
        reported_seat=seat,
        note=summary,
        finding=finding,
    )
    reports.insert(connection, report)
    return True
