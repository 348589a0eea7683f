"""The least role that may make each admin call. A service does not start with a call missing."""

from bura_serving.auth.tokens import Identity, Role
from bura_serving.refusals import Reason, Refused

_MODERATOR, _OPERATOR = Role.MODERATOR, Role.OPERATOR

LEAST_ROLES = {
    "AdminService": {
        "FindPlayers": _MODERATOR,
        "InspectPlayer": _MODERATOR,
        "ListMatchesOfPlayer": _MODERATOR,
        "AddNote": _MODERATOR,
        "ImposeSanction": _MODERATOR,
        "LiftSanction": _MODERATOR,
        "SetBan": _MODERATOR,
        "VoidMatches": _MODERATOR,
        "ListTables": _MODERATOR,
        "ListAuditLog": _MODERATOR,
        "ListStaff": _MODERATOR,
        "ListAnnouncements": _MODERATOR,
        "GetBlockedWords": _MODERATOR,
        "GetStats": _MODERATOR,
        "ResetPassword": _OPERATOR,
        "DownloadPlayerData": _OPERATOR,
        "ErasePlayer": _OPERATOR,
        "GetErasure": _OPERATOR,
        "SetMaintenance": _OPERATOR,
        "SetStaffRole": _OPERATOR,
        "CreateAnnouncement": _OPERATOR,
        "DeleteAnnouncement": _OPERATOR,
        "SetBlockedWords": _OPERATOR,
    },
    "TableAdminService": {
        "ListReports": _MODERATOR,
        "DismissReport": _MODERATOR,
        "InspectTable": _MODERATOR,
        "GetTimeline": _MODERATOR,
        "EndTable": _MODERATOR,
        "ExportRecords": _OPERATOR,
    },
    "TournamentAdminService": {
        "ListAllTournaments": _MODERATOR,
        "InspectTournament": _MODERATOR,
        "SetDisqualified": _MODERATOR,
        "CancelAnyTournament": _MODERATOR,
        "ScheduleTournament": _OPERATOR,
    },
    "ArchiveAdminService": {
        "StreamResults": _OPERATOR,
        "PruneMatches": _OPERATOR,
        "ListWebhooks": _OPERATOR,
        "RetryWebhooks": _OPERATOR,
    },
}


def check_role(caller: Identity, needed: Role) -> None:
    if caller.role is needed or (caller.role, needed) == (_OPERATOR, _MODERATOR):
        return
    if (caller.role, needed) == (_MODERATOR, _OPERATOR):
        raise operator_needed("do that")
    whom = "staff" if needed is _MODERATOR else f"{needed.value}s"
    raise Refused(Reason.WRONG_KIND_OF_TOKEN, f"This call is for {whom} only.")


def check_may_act_on(role: Role, is_staff: bool) -> None:
    if is_staff and role is _MODERATOR:
        raise operator_needed("act on a member of staff")


def operator_needed(to: str) -> Refused:
    return Refused(Reason.OPERATOR_NEEDED, f"Only an operator may {to}.")
