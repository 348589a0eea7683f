"""Page sizes and page tokens. A token holds the place where the last page ended."""

import base64
from typing import NamedTuple, Protocol

from bura_serving.refusals import Reason, Refused

USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE = 20, 100
_MARK = b"p"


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
            place = base64.b64decode(request.page_token, b"-_", validate=True)
        except ValueError:
            raise bad_page_token() from None
        if place and not place.startswith(_MARK):
            raise bad_page_token()
        return cls(min(request.page_size or USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE), place[1:])

    def next_token(self, places: list[bytes]) -> str:
        """Given the places of up to `size` + 1 items: the last only shows that there are more."""
        return token_after(places[self.size - 1]) if len(places) > self.size else ""


def token_after(place: bytes) -> str:
    return base64.urlsafe_b64encode(_MARK + place).decode()


def bad_page_token() -> Refused:
    return Refused(Reason.MALFORMED_REQUEST, "That page token is not one that we gave out.")
