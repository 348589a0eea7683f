"""The part of bura.v1.AccountService that tells a player of what staff do, and admits staff."""

from sqlalchemy import Connection

from bura.v1 import account_pb2 as api
from bura.v1.notice_pb2 import STAFF_ROLE_OPERATOR
from bura_players.accounts.throttle import Throttle, charging_failures
from bura_players.moderation import announcements, audit, notices, sanctions, staff
from bura_players.storage.database import Database
from bura_serving.auth.tokens import Role, Tokens
from bura_serving.calls.audit import audit_entry
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason

_STAFF_SECONDS = 8 * 3600
_MOST_NOTICES = 50
_WRONG_CODES = Throttle("wrong codes", 10, Reason.TOO_MANY_ATTEMPTS)


class PlayerServicer:
    def __init__(self, database: Database, tokens: Tokens) -> None:
        self._database = database
        self._tokens = tokens

    async def ListNotices(
        self, request: api.ListNoticesRequest, call: Call
    ) -> api.ListNoticesResponse:
        return await self._database.read(_notices, call.caller.id)

    async def DismissNotice(
        self, request: api.DismissNoticeRequest, call: Call
    ) -> api.DismissNoticeResponse:
        if request.id.isalnum():
            await self._database.write(notices.dismiss, call.caller.id, request.id)
        return api.DismissNoticeResponse()

    async def SignInAsStaff(
        self, request: api.SignInAsStaffRequest, call: Call
    ) -> api.SignInAsStaffResponse:
        call.refuse_in_clear()
        caller = call.caller

        def sign_in(connection: Connection) -> staff.StaffRole:
            role = staff.use_code(connection, caller.id, request.code[:20])
            audit.append(connection, [audit_entry(caller.id, "sign-in")])
            return role

        async with charging_failures(self._database, Reason.WRONG_CODE, _WRONG_CODES.of(caller.id)):
            role = await self._database.write(sign_in)
        # It keeps the generation of the caller's token, so whatever revokes that revokes this.
        identity = caller._replace(
            role=Role.OPERATOR if role == STAFF_ROLE_OPERATOR else Role.MODERATOR
        )
        token = self._tokens.issue(identity, _STAFF_SECONDS)
        return api.SignInAsStaffResponse(token=token, expires_in_seconds=_STAFF_SECONDS, role=role)


def _notices(connection: Connection, account_id: str) -> api.ListNoticesResponse:
    found = api.ListNoticesResponse(announcements=announcements.listed(connection, True))
    if account_id:
        found.notices.extend(notices.waiting(connection, account_id, _MOST_NOTICES))
        found.sanctions.extend(sanctions.of(connection, account_id, only_in_force=True))
        found.role = staff.role_of(connection, account_id)
    return found
