"""Every reason to refuse a call, and how a refusal reaches the caller."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

import grpc
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from bura.v1 import refusal_pb2

ERROR_DOMAIN = "bura"
_TRAILER = "bura-refusal-bin"


class Reason(Enum):
    """The name is what callers see, so it never changes."""

    code: StatusCode

    def __new__(cls, code: StatusCode) -> "Reason":
        reason = object.__new__(cls)
        reason._value_ = len(cls.__members__)
        reason.code = code
        return reason

    TOKEN_MISSING = StatusCode.UNAUTHENTICATED
    TOKEN_INVALID = StatusCode.UNAUTHENTICATED
    TOKEN_EXPIRED = StatusCode.UNAUTHENTICATED
    REFRESH_TOKEN_INVALID = StatusCode.UNAUTHENTICATED
    WRONG_PASSWORD = StatusCode.UNAUTHENTICATED
    WRONG_RECOVERY_CODE = StatusCode.UNAUTHENTICATED
    SIGN_IN_LINK_INVALID = StatusCode.UNAUTHENTICATED
    ID_TOKEN_INVALID = StatusCode.UNAUTHENTICATED
    AUTHORIZATION_FAILED = StatusCode.UNAUTHENTICATED
    WRONG_CODE = StatusCode.UNAUTHENTICATED
    NOT_STAFF = StatusCode.PERMISSION_DENIED
    OPERATOR_NEEDED = StatusCode.PERMISSION_DENIED
    CHAT_TIMEOUT = StatusCode.PERMISSION_DENIED
    RATED_EXCLUSION = StatusCode.PERMISSION_DENIED
    ACCOUNT_BANNED = StatusCode.PERMISSION_DENIED
    NOT_THE_HOST = StatusCode.PERMISSION_DENIED
    WRONG_KIND_OF_TOKEN = StatusCode.PERMISSION_DENIED
    NOT_YOUR_TABLE = StatusCode.PERMISSION_DENIED
    PLAYER_BLOCKED = StatusCode.PERMISSION_DENIED
    NOT_ADMITTED = StatusCode.PERMISSION_DENIED

    MALFORMED_REQUEST = StatusCode.INVALID_ARGUMENT
    MALFORMED_MOVE = StatusCode.INVALID_ARGUMENT
    INVALID_NAME = StatusCode.INVALID_ARGUMENT
    INVALID_PASSWORD = StatusCode.INVALID_ARGUMENT
    INVALID_TEXT = StatusCode.INVALID_ARGUMENT
    BLOCKED_WORD = StatusCode.INVALID_ARGUMENT
    REASON_NEEDED = StatusCode.INVALID_ARGUMENT
    INVALID_TERMS = StatusCode.INVALID_ARGUMENT
    IMPOSSIBLE_VIEW = StatusCode.INVALID_ARGUMENT
    BAD_RECORD = StatusCode.INVALID_ARGUMENT

    TABLE_NOT_FOUND = StatusCode.NOT_FOUND
    ACCOUNT_NOT_FOUND = StatusCode.NOT_FOUND
    INVITATION_NOT_FOUND = StatusCode.NOT_FOUND
    TOURNAMENT_NOT_FOUND = StatusCode.NOT_FOUND
    PROVIDER_NOT_FOUND = StatusCode.NOT_FOUND
    LESSON_NOT_FOUND = StatusCode.NOT_FOUND
    PUZZLE_NOT_FOUND = StatusCode.NOT_FOUND
    SHARE_NOT_FOUND = StatusCode.NOT_FOUND
    NAME_TAKEN = StatusCode.ALREADY_EXISTS
    REQUEST_ID_REUSED = StatusCode.ALREADY_EXISTS
    STALE_POSITION = StatusCode.ABORTED
    TICKET_REPLACED = StatusCode.ABORTED
    SEATED_ELSEWHERE = StatusCode.ABORTED

    NEEDS_TLS = StatusCode.FAILED_PRECONDITION
    WRONG_KIND_OF_ACCOUNT = StatusCode.FAILED_PRECONDITION
    NAME_NEEDED = StatusCode.FAILED_PRECONDITION
    IDENTITY_HAS_ACCOUNT = StatusCode.FAILED_PRECONDITION
    AMBIGUOUS_NAME = StatusCode.FAILED_PRECONDITION
    MAINTENANCE = StatusCode.FAILED_PRECONDITION
    PARTNER_CODE_IN_USE = StatusCode.FAILED_PRECONDITION
    PARTNER_FIXED = StatusCode.FAILED_PRECONDITION
    DISQUALIFIED = StatusCode.FAILED_PRECONDITION
    SEAT_TAKEN = StatusCode.FAILED_PRECONDITION
    INVITATION_CLOSED = StatusCode.FAILED_PRECONDITION
    TOURNAMENT_CLOSED = StatusCode.FAILED_PRECONDITION
    NO_REMATCH = StatusCode.FAILED_PRECONDITION
    NOT_INVITED = StatusCode.FAILED_PRECONDITION
    PLAYER_ABSENT = StatusCode.FAILED_PRECONDITION
    OPPONENT_GONE = StatusCode.FAILED_PRECONDITION
    REGISTRATION_NEEDED = StatusCode.FAILED_PRECONDITION
    CANNOT_CLAIM = StatusCode.FAILED_PRECONDITION
    RATED_MATCH = StatusCode.FAILED_PRECONDITION
    ARCHIVE_NOT_EMPTY = StatusCode.FAILED_PRECONDITION
    CURSOR_UNDONE = StatusCode.FAILED_PRECONDITION
    CANNOT_TAKE_BACK = StatusCode.FAILED_PRECONDITION
    CHAT_CLOSED = StatusCode.FAILED_PRECONDITION
    MATCH_NOT_OVER = StatusCode.FAILED_PRECONDITION
    MATCH_OVER = StatusCode.FAILED_PRECONDITION
    HAND_OVER = StatusCode.FAILED_PRECONDITION
    NOT_YOUR_TURN = StatusCode.FAILED_PRECONDITION
    CALL_UNANSWERED = StatusCode.FAILED_PRECONDITION
    NO_CALL = StatusCode.FAILED_PRECONDITION
    CANNOT_RAISE = StatusCode.FAILED_PRECONDITION
    MUST_LEAD = StatusCode.FAILED_PRECONDITION
    MUST_ANSWER = StatusCode.FAILED_PRECONDITION
    CARD_NOT_HELD = StatusCode.FAILED_PRECONDITION
    WRONG_CARD_COUNT = StatusCode.FAILED_PRECONDITION
    MIXED_SUITS = StatusCode.FAILED_PRECONDITION
    DOES_NOT_COVER = StatusCode.FAILED_PRECONDITION
    MUST_CALL_BURA = StatusCode.FAILED_PRECONDITION
    NOT_A_BURA = StatusCode.FAILED_PRECONDITION
    NOT_A_MALYUTKA = StatusCode.FAILED_PRECONDITION
    CANNOT_DECLARE = StatusCode.FAILED_PRECONDITION

    MESSAGE_TOO_LARGE = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_CALLS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_STREAMS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_TABLES = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_SIGN_UPS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_ATTEMPTS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_DOWNLOADS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_KEYS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_INVITATIONS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_TOURNAMENTS = StatusCode.RESOURCE_EXHAUSTED
    TOURNAMENT_FULL = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_CONTACTS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_MESSAGES = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_REPORTS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_SHARES = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_ANNOUNCEMENTS = StatusCode.RESOURCE_EXHAUSTED
    TOO_MANY_SPECTATORS = StatusCode.RESOURCE_EXHAUSTED
    SERVICE_FULL = StatusCode.RESOURCE_EXHAUSTED
    READER_TOO_SLOW = StatusCode.RESOURCE_EXHAUSTED
    COACH_FULL = StatusCode.RESOURCE_EXHAUSTED

    DRAINING = StatusCode.UNAVAILABLE
    STORAGE_UNAVAILABLE = StatusCode.UNAVAILABLE
    TABLES_UNAVAILABLE = StatusCode.UNAVAILABLE
    ARCHIVE_UNAVAILABLE = StatusCode.UNAVAILABLE
    PROVIDER_UNAVAILABLE = StatusCode.UNAVAILABLE
    WRONG_STORE = StatusCode.UNAVAILABLE
    NEWER_FORMAT = StatusCode.UNAVAILABLE
    COACH_STARTING = StatusCode.UNAVAILABLE
    RATED_SEATS_UNKNOWN = StatusCode.UNAVAILABLE

    TABLE_DAMAGED = StatusCode.DATA_LOSS
    TABLE_LOST = StatusCode.DATA_LOSS

    INTERNAL = StatusCode.INTERNAL


class Status(NamedTuple):
    """The gRPC status that a refused call ends with."""

    reason: Reason
    message: str
    trailers: tuple[tuple[str, bytes], ...]


class Refused(Exception):
    """Raise it anywhere under a servicer. Its text is a sentence for a player."""

    def __init__(
        self,
        reason: Reason,
        sentence: str,
        retry_after: float = 0,
        metadata: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(sentence)
        self.reason = reason
        self.retry_after = retry_after
        self.metadata = metadata

    def copy(self) -> "Refused":
        """Raise this in place of one that is kept, whose traceback would make a reference cycle."""
        return Refused(self.reason, str(self), self.retry_after, self.metadata)

    def as_message(self, request_id: str = "") -> refusal_pb2.Refusal:
        return refusal_pb2.Refusal(
            request_id=request_id,
            reason=self.reason.name,
            message=str(self),
            code=self.reason.code.value[0],
            retry_delay_ms=round(self.retry_after * 1000),
            metadata=self.metadata,
        )

    @classmethod
    def passed_on(cls, error: grpc.RpcError, otherwise: "Refused", *reasons: Reason) -> "Refused":
        """Another service's refusal, if it is for one of `reasons`."""
        trailers: Any = error.trailing_metadata() or ()
        refusal = refusal_pb2.Refusal.FromString(dict(tuple(trailers)).get(_TRAILER, b""))
        for reason in reasons:
            if refusal.reason == reason.name:
                return cls(reason, refusal.message, refusal.retry_delay_ms / 1000)
        return otherwise

    def as_status(self) -> Status:
        refusal = self.as_message()
        status = status_pb2.Status(code=refusal.code, message=refusal.message)
        status.details.add().Pack(error_info(refusal))
        if refusal.retry_delay_ms:
            retry = error_details_pb2.RetryInfo()
            retry.retry_delay.FromMilliseconds(refusal.retry_delay_ms)
            status.details.add().Pack(retry)
        trailers = (
            ("grpc-status-details-bin", status.SerializeToString()),
            (_TRAILER, refusal.SerializeToString()),
        )
        return Status(self.reason, refusal.message, trailers)


def is_coach_away(code: int, reason: str) -> bool:
    """Whether a refusal of advice is the service's failing, and not the caller's."""
    return code == StatusCode.UNAVAILABLE.value[0] or reason == Reason.COACH_FULL.name


def error_info(refusal: refusal_pb2.Refusal) -> error_details_pb2.ErrorInfo:
    return error_details_pb2.ErrorInfo(
        reason=refusal.reason, domain=ERROR_DOMAIN, metadata=refusal.metadata
    )


def draining() -> Refused:
    return Refused(Reason.DRAINING, "This server is restarting. Connect again.")


def players_unavailable() -> Refused:
    return Refused(
        Reason.ARCHIVE_UNAVAILABLE,
        "Accounts and past matches cannot be reached just now. Try again shortly.",
        retry_after=1,
    )


def wrong_store() -> Refused:
    return Refused(
        Reason.WRONG_STORE,
        "The service's database and its Redis do not belong together. Its host must run "
        "bura admin restore, or bura admin fresh-start.",
        retry_after=2,
    )


def internal_error() -> Refused:
    return Refused(Reason.INTERNAL, "Something went wrong on our side.")


def service_full() -> Refused:
    return Refused(Reason.SERVICE_FULL, "The service is full. Try again shortly.", retry_after=5)
