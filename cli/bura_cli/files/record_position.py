"""Reading one position out of a file's record, to practise from."""

from itertools import islice
from typing import Any

from bura_cli.failure import Failure
from bura_cli.files.record_files import read_records
from bura_rules.errors import Malformed
from bura_rules.excerpt import excerpt
from bura_rules.replay import BadRecord


def read_position(file: str, hand: int, moves: int | None, seat: int) -> dict[str, Any]:
    """A record of that hand alone, so that a match of any length fits a request."""
    entry, *others = islice(read_records(file), 2)
    if isinstance(entry.result, BadRecord):
        raise Failure(entry.describe(entry.result))
    if others:
        raise Failure(f"{entry.file} has more than one record.")
    try:
        return excerpt(entry.result, hand, moves, seat).as_json()
    except Malformed as error:
        raise Failure(str(error)) from None
