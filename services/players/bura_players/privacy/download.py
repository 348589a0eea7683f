"""All that is kept about an account, as one JSON document that is written a piece at a time."""

import json
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from itertools import accumulate
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from sqlalchemy import Column, Connection, select

from bura.internal.v1 import archiving_pb2
from bura.v1.archive_pb2 import AuditEntry
from bura.v1.lobby_pb2 import Relation
from bura.v1.moderation_pb2 import LinkKind
from bura.v1.notice_pb2 import StaffRole
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts import links, sign_in_links, terms
from bura_players.accounts.account import Account
from bura_players.accounts.faces import face_of
from bura_players.accounts.rows import to_ms
from bura_players.contacts import relations
from bura_players.live_play import LivePlay
from bura_players.matches import history, sharing
from bura_players.matches.match import HistoryKey, unpack_details
from bura_players.matches.reading import with_present_names
from bura_players.moderation import audit, notices, reports, sanctions, staff
from bura_players.ratings import leaderboards
from bura_players.storage.database import Database
from bura_players.storage.schema.fair_play import coach_questions, screenings
from bura_players.storage.schema.stats import active_days
from bura_players.times import timestamp
from bura_players.trainer import puzzles, reviews

FORMAT = 1

_PAGE_SIZE = 50


class Download:
    """Each of its private methods gives the items of one list, as JSON."""

    def __init__(self, database: Database, live_play: LivePlay) -> None:
        self._read = database.read
        self._live_play = live_play

    async def pieces(self, account: Account) -> AsyncGenerator[str, None]:
        """Live play is asked before the bulk of the work, so that its outage wastes little."""
        head = await self._read(_head, account)
        standing = await self._read(puzzles.standing, account.id)
        trainer = _json({"puzzle_standing": _dict_of(standing) if standing.tried else None})
        for opening, items in (
            (f'{_json(head).removesuffix("}")},\n"reports"', self._reports),
            (',\n"tournaments"', self._tournaments),
            (',\n"matches"', self._matches),
            (f',\n"trainer": {trainer.removesuffix("}")}, "puzzles"', self._puzzles),
            (', "progress"', self._progress),
            ('},\n"operator_actions"', self._actions),
        ):
            yield f"{opening}: ["
            separator = ""
            async with aclosing(items(account.id)) as texts:
                async for text in texts:
                    yield f"{separator}\n{text}"
                    separator = ","
            yield "]"
        yield "}\n"

    async def _reports(self, account_id: str) -> AsyncGenerator[str, None]:
        after = ""
        while page := await self._read(reports.page, account_id, after, _PAGE_SIZE, only_own=True):
            for report in page:
                yield _json(_dict_of(report))
            after = page[-1].id

    async def _tournaments(self, account_id: str) -> AsyncGenerator[str, None]:
        async with aclosing(self._live_play.tournaments_of(account_id)) as tournaments:
            async for tournament in tournaments:
                yield _json(_dict_of(tournament))

    async def _matches(self, account_id: str) -> AsyncGenerator[str, None]:
        cursor = b""
        while page := await self._read(_match_texts, account_id, cursor):
            for _, text in page:
                yield text
            cursor = page[-1][0]

    async def _puzzles(self, account_id: str) -> AsyncGenerator[str, None]:
        after = ""
        while page := await self._read(puzzles.page, account_id, after, _PAGE_SIZE):
            for entry in page:
                yield _json(_dict_of(entry))
            after = page[-1].puzzle_id

    async def _progress(self, account_id: str) -> AsyncGenerator[str, None]:
        key = None
        while page := await self._read(reviews.progress_page, account_id, _PAGE_SIZE, before=key):
            for each in page.values():
                yield _json(_dict_of(each))
            key = min(page)

    async def _actions(self, account_id: str) -> AsyncGenerator[str, None]:
        cursor = b""
        while page := await self._read(audit.page, account_id, cursor, _PAGE_SIZE):
            for entry in page:
                yield _json(_action_dict(entry))
            cursor = audit.cursor_of(page[-1])


def _head(connection: Connection, account: Account) -> dict[str, Any]:
    standings = leaderboards.standings_of(connection, [account.id])[account.id]
    contacts = sorted(relations.of(connection, account.id).items(), key=lambda each: each[::-1])
    return {
        "format": FORMAT,
        "made_at": _time_text(time.time()),
        "account": _account_dict(connection, account),
        "shares": list(map(_dict_of, sharing.made_by(connection, account.id))),
        "moderation": _moderation_dict(connection, account.id),
        "standings": list(map(_dict_of, standings)),
        "contacts": [
            {"account_id": other_id, "relation": Relation.Name(relation)}
            for other_id, relation in contacts
        ],
    }


def _moderation_dict(connection: Connection, account_id: str) -> dict[str, Any]:
    """Without a staff key, or the scores of screening, by which a cheat could stay just under."""

    def own(column: Column[Any]) -> Sequence[Any]:
        return connection.scalars(
            select(column).where(column.table.c.account_id == account_id)
        ).all()

    return {
        "role": StaffRole.Name(staff.role_of(connection, account_id)),
        "sanctions": list(map(_dict_of, sanctions.of(connection, account_id))),
        "notices": list(map(_dict_of, notices.waiting(connection, account_id))),
        "networks_and_devices": [
            {
                "kind": LinkKind.Name(e.kind),
                "digest": e.digest,
                "seen_at": _time_text(e.seen_ms / 1000),
            }
            for e in links.own(connection, account_id)
        ],
        "last_active": next((_time_text(day * 86_400) for day in own(active_days.c.day)), None),
        "screened_table_ids": own(screenings.c.table_id),
        "questions_to_the_coach": [_time_text(ms / 1000) for ms in own(coach_questions.c.asked_ms)],
    }


def _match_texts(connection: Connection, account_id: str, cursor: bytes) -> list[tuple[bytes, str]]:
    """A page of them, each with its cursor."""
    rows = history.page(connection, history.Filter(account_id), cursor, _PAGE_SIZE, True)
    return [
        (HistoryKey.of(match).cursor, _match_text(match, unpack_details(details)))
        for match, details in with_present_names(connection, rows)
    ]


def _account_dict(connection: Connection, account: Account) -> dict[str, Any]:
    """Without the hashes of its password, tokens and links."""
    accepted = terms.accepted_by(connection, account.id)
    return _dict_of(account.as_message()) | {
        "created_at": _time_text(account.created_at),
        "ban": account.ban,
        "external_id": account.external_id and account.external_id.model_dump(),
        "sign_ins": [
            {
                "made_at": _time_text(each.made_at),
                "used_at": _time_text(each.used_at),
                "bot_key_label": each.key_label,
            }
            for each in account.sign_ins.values()
        ],
        "sign_in_links": [
            {"expires_at": _time_text(ms / 1000)}
            for ms in sign_in_links.expiries_of(connection, account.id)
        ],
        "face": face_of(connection, account.id),
        "accepted_terms": accepted
        and {"version": accepted.version, "accepted_at": _time_text(accepted.accepted_ms / 1000)},
    }


def _match_text(match: FinishedMatch, details: archiving_pb2.MatchDetails) -> str:
    summary, timeline = _dict_of(match), details.timeline
    if timeline.HasField("opened_at"):
        times = accumulate(event.elapsed_ms for event in timeline.events)
        summary["opened_at"] = timeline.opened_at.ToJsonString()
        summary["move_times_ms"] = [
            ms
            for ms, event in zip(times, timeline.events, strict=True)
            if event.kind == archiving_pb2.TIMELINE_EVENT_KIND_MOVED
        ]
    return f'{_json(summary).removesuffix("}")}, "record": {details.record_json or "null"}}}'


def _action_dict(entry: AuditEntry) -> dict[str, str]:
    """Without the operator's name, which is not the player's data."""
    return {"made_at": entry.made_at.ToJsonString(), "action": entry.action, "detail": entry.detail}


def _dict_of(message: Message) -> dict[str, Any]:
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _time_text(seconds: float) -> str:
    return timestamp(to_ms(seconds)).ToJsonString()


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
