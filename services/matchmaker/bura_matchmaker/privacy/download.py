"""All that is kept about an account, as one JSON document that is written a piece at a time."""

import json
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from itertools import accumulate
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from bura.internal.v1 import archiving_pb2
from bura.v1.archive_pb2 import AuditEntry
from bura.v1.lobby_pb2 import Relation
from bura.v1.standings_pb2 import FinishedMatch
from bura_matchmaker.accounts.account import Account
from bura_matchmaker.archive import Archive
from bura_matchmaker.contacts.relations import Relations
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.privacy.table_data import MAX_RECORDS, TableData
from bura_matchmaker.standings.standings import Standings
from bura_serving.calls.audit import AuditLog
from bura_wire.times import time_to_proto

FORMAT = 1


class Download:
    def __init__(
        self,
        standings: Standings,
        tables: TableData,
        audit: AuditLog,
        archive: Archive | None,
        relations: Relations,
        live_play: LivePlay,
    ) -> None:
        self._live_play = live_play
        self._relations = relations
        self._standings = standings
        self._tables = tables
        self._audit = audit
        self._archive = archive

    async def pieces(self, account: Account) -> AsyncGenerator[str, None]:
        """Every source is tried before the bulk of the work, so that an outage wastes little."""
        standings = await self._standings.store.messages_of(account.id)
        reports = [_dict_of(each) async for each in self._tables.reports_by(account.id)]
        actions = {
            each.id: each async for each in self._audit.before() if each.account_id == account.id
        }
        head = {
            "format": FORMAT,
            "made_at": _time_text(time.time()),
            "account": _account_dict(account),
            "standings": list(map(_dict_of, standings)),
            "contacts": [
                {"account_id": each.account_id, "relation": Relation.Name(each.relation)}
                for each in await self._relations.of(account.id)
            ],
        }
        yield _json(head).removesuffix("}") + ',\n"reports": ['
        for number, report in enumerate(reports):
            yield f"{',' * bool(number)}\n{_json(report)}"
        yield '],\n"tournaments": ['
        separator = ""
        async for tournament in self._live_play.tournaments_of(account.id):
            yield f"{separator}\n{_json(_dict_of(tournament))}"
            separator = ","
        yield '],\n"matches": ['
        separator = ""
        trainer: dict[str, Any] = {"puzzle_standing": None, "puzzles": [], "progress": []}
        async with aclosing(self._matches(account.id, actions, trainer)) as matches:
            async for match in matches:
                yield f"{separator}\n{match}"
                separator = ","
        newest_first = sorted(actions.values(), key=lambda each: -each.made_at.ToMicroseconds())
        yield f'],\n"trainer": {{"puzzle_standing": {_json(trainer.pop("puzzle_standing"))}'
        for name, items in trainer.items():
            yield f', "{name}": ['
            for number, item in enumerate(items):
                yield f"{',' * bool(number)}\n{_json(_dict_of(item))}"
            yield "]"
        yield f'}},\n"operator_actions": {_json(list(map(_action_dict, newest_first)))}}}\n'

    async def _matches(
        self, account_id: str, actions: dict[str, AuditEntry], trainer: dict[str, Any]
    ) -> AsyncGenerator[str, None]:
        """It adds to `actions` and `trainer` what the archive has."""
        sent = set()
        async for match, record in self._matches_in_redis(account_id):
            sent.add(match.table.id)
            yield _match_text(match, record)
        if not self._archive:
            return
        async with aclosing(self._archive.export(account_id)) as exported:
            async for each in exported:
                if each.HasField("audit_entry"):
                    actions[each.audit_entry.id] = each.audit_entry
                elif each.HasField("puzzle_standing"):
                    trainer["puzzle_standing"] = _dict_of(each.puzzle_standing)
                elif each.HasField("puzzle"):
                    trainer["puzzles"].append(each.puzzle)
                elif each.HasField("progress"):
                    trainer["progress"].append(each.progress)
                elif each.match.match.table.id not in sent:
                    details = each.match.details
                    yield _match_text(each.match.match, details.record_json, details.timeline)

    async def _matches_in_redis(self, account_id: str) -> AsyncIterator[tuple[FinishedMatch, str]]:
        async for batch in self._standings.history.batches(account_id):
            for start in range(0, len(batch), MAX_RECORDS):
                matches = batch[start : start + MAX_RECORDS]
                texts = await self._tables.records([each.table.id for each in matches])
                records = {json.loads(text)["table_id"]: text for text in texts}
                for match in matches:
                    yield match, records.get(match.table.id, "")


def _account_dict(account: Account) -> dict[str, Any]:
    """Without the hashes of its password and tokens."""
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
    }


def _match_text(
    match: FinishedMatch, record_json: str, timeline: archiving_pb2.Timeline | None = None
) -> str:
    summary = _dict_of(match)
    if timeline and timeline.HasField("opened_at"):
        times = accumulate(event.elapsed_ms for event in timeline.events)
        summary["opened_at"] = timeline.opened_at.ToJsonString()
        summary["move_times_ms"] = [
            ms
            for ms, event in zip(times, timeline.events, strict=True)
            if event.kind == archiving_pb2.TIMELINE_EVENT_KIND_MOVED
        ]
    return f'{_json(summary).removesuffix("}")}, "record": {record_json or "null"}}}'


def _action_dict(entry: AuditEntry) -> dict[str, str]:
    """Without the operator's name, which is not the player's data."""
    return {"made_at": entry.made_at.ToJsonString(), "action": entry.action, "detail": entry.detail}


def _dict_of(message: Message) -> dict[str, Any]:
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _time_text(seconds: float) -> str:
    return time_to_proto(seconds).ToJsonString()


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
