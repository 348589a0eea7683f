"""Cursor pagination. A page token holds the cursor at which the previous page ended."""

import base64
from typing import NamedTuple, Protocol

from bura_serving.refusals import Reason, Refused

USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE = 20, 100
_TOKEN_PREFIX = b"p"
_OFFSET_BYTES = 4


class PageRequest(Protocol):
    page_size: int
    page_token: str


class Page(NamedTuple):
    size: int
    after: bytes
    """Empty for the first page."""

    @classmethod
    def asked_for(cls, request: PageRequest) -> "Page":
        try:
            cursor = base64.b64decode(request.page_token, b"-_", validate=True)
        except ValueError:
            raise bad_page_token() from None
        if cursor and not cursor.startswith(_TOKEN_PREFIX):
            raise bad_page_token()
        return cls(min(request.page_size or USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE), cursor[1:])

    @property
    def token(self) -> str:
        return token_after(self.after) if self.after else ""

    @property
    def offset(self) -> int:
        """For a list whose order changes, which is therefore paged by position."""
        if len(self.after) not in (0, _OFFSET_BYTES):
            raise bad_page_token()
        return int.from_bytes(self.after)

    def next_offset_token(self, total: int) -> str:
        end = self.offset + self.size
        return token_after(end.to_bytes(_OFFSET_BYTES)) if end < total else ""

    def next_token(self, cursors: list[bytes]) -> str:
        """Given the cursors of up to `size` + 1 items: the last only shows that there are more."""
        return token_after(cursors[self.size - 1]) if len(cursors) > self.size else ""


def token_after(cursor: bytes) -> str:
    return base64.urlsafe_b64encode(_TOKEN_PREFIX + cursor).decode()


def bad_page_token() -> Refused:
    return Refused(Reason.MALFORMED_REQUEST, "That page token is not one that we gave out.")
