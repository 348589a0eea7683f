"""The part of bura.v1.AdminService that deals with one player's conduct."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import Connection

from bura.v1 import admin_pb2, notice_pb2
from bura.v1 import moderation_pb2 as api
from bura_players.accounts import links, rows
from bura_players.accounts.account import ACCOUNT_ID, Account
from bura_players.accounts.names import clean_registered_name
from bura_players.accounts.store import AccountStore
from bura_players.admin.search import AccountSearch
from bura_players.checks import malformed
from bura_players.fair_play import voiding
from bura_players.live_play import LivePlay
from bura_players.matches import history
from bura_players.matches.match import is_scored
from bura_players.moderation import audit, reports, sanctions, staff
from bura_players.times import DAY_MS, now_ms
from bura_serving.auth.staff_roles import check_may_act_on
from bura_serving.calls.audit import audit_entry, reason_given, with_reason
from bura_serving.calls.cancellation import uninterrupted
from bura_serving.calls.limits import request_id_or_new
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.calls.text import clean_text
from bura_serving.refusals import Refused

_BAN = notice_pb2.SANCTION_KIND_BAN
_ACTIONS = {
    notice_pb2.SANCTION_KIND_WARNING: ("warn", ""),
    notice_pb2.SANCTION_KIND_CHAT_TIMEOUT: ("time-out", "lift-time-out"),
    notice_pb2.SANCTION_KIND_RENAME: ("rename", ""),
    notice_pb2.SANCTION_KIND_RATED_EXCLUSION: ("exclude", "lift-exclusion"),
    _BAN: ("ban", "unban"),
}
"""What the audit log calls imposing and lifting each."""
_MAX_SECONDS, _MAX_DAYS, _MAX_NOTE_LENGTH = 3653 * 86_400, 90, 1000
_SANCTIONS_SHOWN, _COMPANIONS_SHOWN, _MATCHES_READ = 100, 10, 200


class SanctionsServicer:
    def __init__(self, store: AccountStore, search: AccountSearch, live_play: LivePlay) -> None:
        self._store = store
        self._database = store.database
        self._search = search
        self._live_play = live_play

    async def ImposeSanction(
        self, request: api.ImposeSanctionRequest, call: Call
    ) -> api.ImposeSanctionResponse:
        asked = _checked(request, call)
        account = await self._target(request.account, call)
        span = f"for {timedelta(seconds=request.seconds)}".removesuffix(", 0:00:00") * bool(
            request.seconds
        )

        def made(connection: Connection) -> notice_pb2.Sanction | None:
            return next((e for e in sanctions.of(connection, account.id) if e.id == asked.id), None)

        def impose(connection: Connection, account: Account) -> None:
            if not made(connection):
                sanctions.impose(connection, account, asked, request.seconds)
                reports.close(connection, request.report_id, account.id)
                action, detail = _ACTIONS[asked.kind][0], with_reason(span, asked.reason)
                _record(connection, call, action, account.id, detail)

        revoke = asked.kind != notice_pb2.SANCTION_KIND_WARNING
        account = await self._store.change_with(account.id, impose, revoke)
        if revoke:
            with suppress(Refused):  # The matchmaker also learns of it from the feed.
                await self._live_play.remove(account.id)
        sanction = await self._database.read(made)
        return api.ImposeSanctionResponse(account=account.as_message(), sanction=sanction)

    async def LiftSanction(
        self, request: api.LiftSanctionRequest, call: Call
    ) -> api.LiftSanctionResponse:
        if request.kind not in sanctions.LASTING:
            raise malformed("Only a time-out, an exclusion or a ban can be lifted.")
        reason, response = reason_given(request.reason, call.caller), api.LiftSanctionResponse()

        def lift(connection: Connection, account: Account) -> None:
            response.was_in_force = sanctions.lift(connection, account, request.kind)
            _record(connection, call, _ACTIONS[request.kind][1], account.id, reason)

        account = await self._target(request.account, call)
        await self._store.change_with(account.id, lift, revoke=True)
        response.account.CopyFrom(account.as_message())
        return response

    async def SetBan(
        self, request: admin_pb2.SetBanRequest, call: Call
    ) -> admin_pb2.SetBanResponse:
        who, why = request.account, request.reason
        done = await (
            self.ImposeSanction(api.ImposeSanctionRequest(account=who, kind=_BAN, reason=why), call)
            if request.banned
            else self.LiftSanction(
                api.LiftSanctionRequest(account=who, kind=_BAN, reason=why), call
            )
        )
        return admin_pb2.SetBanResponse(account=done.account)

    async def AddNote(self, request: api.AddNoteRequest, call: Call) -> api.AddNoteResponse:
        if not (text := clean_text(request.text, "A note", _MAX_NOTE_LENGTH)):
            raise malformed("That note is empty.")
        account = await self._target(request.account, call)
        await self._database.write(_record, call, "note", account.id, text)
        return api.AddNoteResponse()

    async def InspectPlayer(
        self, request: admin_pb2.InspectPlayerRequest, call: Call
    ) -> admin_pb2.InspectPlayerResponse:
        account = await self._search.only(request.account)
        found = await self._database.read(_conduct_of, account.id)
        found.player.CopyFrom(await self._search.details(account))
        return found

    async def VoidMatches(
        self, request: api.VoidMatchesRequest, call: Call
    ) -> api.VoidMatchesResponse:
        reason = reason_given(request.reason, call.caller)
        if bool(request.table_ids) == bool(request.days):
            raise malformed("Give either some matches, or a number of days.")
        if len(request.table_ids) > voiding.AT_ONCE or request.days > _MAX_DAYS:
            raise malformed(f"Give up to {voiding.AT_ONCE} matches, or up to {_MAX_DAYS} days.")
        account_id = request.account.strip().lower()
        if not ACCOUNT_ID.fullmatch(account_id) or await self._store.get(account_id):
            account_id = (await self._target(request.account, call)).id  # A cheat may have left.
        return await uninterrupted(self._void(account_id, request, call.caller.id, reason))

    async def _void(
        self, account_id: str, request: api.VoidMatchesRequest, author: str, reason: str
    ) -> api.VoidMatchesResponse:
        ids, done = list(dict.fromkeys(request.table_ids)), api.VoidMatchesResponse()
        if request.days:
            since_ms = now_ms() - request.days * DAY_MS
            ids = await self._database.read(voiding.won_since, account_id, since_ms)
        for start in range(0, len(ids), voiding.AT_ONCE):
            batch = ids[start : start + voiding.AT_ONCE]
            part = await self._database.write(voiding.void, account_id, batch, author, reason)
            part.refunded_players += done.refunded_players
            part.refunded_points += done.refunded_points
            done.MergeFrom(part)
        done.tournament_ids[:] = list(dict.fromkeys(done.tournament_ids))
        for tournament_id in done.tournament_ids:
            await self._live_play.disqualify(account_id, tournament_id)
        if ids:
            await self._database.write(reports.close, request.report_id, account_id)
        return done

    async def _target(self, id_or_name: str, call: Call) -> Account:
        account = await self._search.only(id_or_name)
        check_may_act_on(
            call.caller.role, bool(await self._database.read(staff.role_of, account.id))
        )
        return account


def _checked(request: api.ImposeSanctionRequest, call: Call) -> notice_pb2.Sanction:
    if request.kind not in _ACTIONS:
        raise malformed("Say which kind of sanction it is.")
    if request.seconds > _MAX_SECONDS * (request.kind in sanctions.LASTING):
        raise malformed("Only a time-out, an exclusion or a ban has a length, of up to ten years.")
    if request.new_name and request.kind != notice_pb2.SANCTION_KIND_RENAME:
        raise malformed("Only a rename has a new name.")
    return notice_pb2.Sanction(
        id=id_for(request.request_id, call),
        kind=request.kind,
        reason=reason_given(request.reason, call.caller),
        new_name=request.new_name and clean_registered_name(request.new_name),
    )


def id_for(request_id: str, call: Call) -> str:
    """Of what a request makes, so that its retry finds that."""
    origin = f"{call.caller.id} {request_id_or_new(request_id)}"
    return hashlib.sha256(origin.encode()).hexdigest()[:16]


def _record(connection: Connection, call: Call, action: str, account_id: str, detail: str) -> None:
    audit.append(connection, [audit_entry(call.caller.id, action, account_id, detail=detail)])


def _conduct_of(connection: Connection, account_id: str) -> admin_pb2.InspectPlayerResponse:
    return admin_pb2.InspectPlayerResponse(
        role=staff.role_of(connection, account_id),
        sanctions=sanctions.of(connection, account_id)[:_SANCTIONS_SHOWN],
        companions=_companions(connection, account_id),
        links=links.to_others(connection, account_id),
    )


def _companions(connection: Connection, account_id: str) -> list[api.Companion]:
    met = defaultdict[str, api.Companion](api.Companion)
    latest, _ = history.summaries(connection, history.Filter(account_id), Page(_MATCHES_READ, b""))
    for match in filter(is_scored, latest):
        seated = [each.account_id for each in match.table.players]
        side = seated.index(account_id) % 2
        for seat, other in enumerate(seated):
            if other not in ("", account_id):
                met[other].as_partner += seat % 2 == side
                met[other].as_opponent += seat % 2 != side
                met[other].beaten += seat % 2 != side == match.result.winning_side
    for other, profile in rows.profiles(connection, met).items():
        met[other].account.CopyFrom(profile.as_message())
    known = [each for each in met.values() if each.HasField("account")]
    return sorted(known, key=lambda each: -each.as_partner - each.as_opponent)[:_COMPANIONS_SHOWN]
