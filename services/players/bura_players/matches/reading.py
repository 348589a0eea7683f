"""The one way from rows to matches, so that a name is gone once it is erased or replaced."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row

from bura.v1.standings_pb2 import FinishedMatch
from bura_players.accounts.erased import erased_among
from bura_players.accounts.rows import renamed_among
from bura_players.matches.match import StoredMatch, accounts_in, replace_names
from bura_serving.calls.text import ERASED_NAME


def with_present_names(
    connection: Connection, rows: Iterable[Row[*tuple[Any, ...]]]
) -> list[StoredMatch]:
    """Each row has a `summary`, and may have `details`. Rewriting them takes a while longer."""
    found = [
        StoredMatch(FinishedMatch.FromString(row.summary), row._mapping.get("details", b""))
        for row in rows
    ]
    ids = {each for match, _ in found for each in accounts_in(match)}
    names = renamed_among(connection, ids) | dict.fromkeys(
        erased_among(connection, ids), ERASED_NAME
    )
    return [
        StoredMatch(match, replace_names(match, details, names) or details)
        for match, details in found
    ]
