"""The one way from rows to matches, so that a name is gone from the moment of its deletion."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row

from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts.erased import erased_among
from bura_players.matches.match import StoredMatch, accounts_in, erase_names


def without_erased_names(
    connection: Connection, rows: Iterable[Row[*tuple[Any, ...]]]
) -> list[StoredMatch]:
    """Each row has a `summary`, and may have `details`. Rewriting them takes a while longer."""
    found = [
        StoredMatch(FinishedMatch.FromString(row.summary), row._mapping.get("details", b""))
        for row in rows
    ]
    erased = erased_among(connection, {each for match, _ in found for each in accounts_in(match)})
    return [
        StoredMatch(match, erase_names(match, details, erased) or details)
        for match, details in found
    ]
