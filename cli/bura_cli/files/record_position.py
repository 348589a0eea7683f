"""Reading one position out of a file's record, to practise from."""

from itertools import islice
from typing import Any

from bura_cli.failure import Failure
from bura_cli.files.record_files import read_records
from bura_rules.errors import Malformed
from bura_rules.excerpt import excerpt
from bura_rules.replay import BadRecord


def read_position(
    file: str, hand: int, moves: int | None, seat: int, chosen: int | str | None = None
) -> dict[str, Any]:
    """A record of that hand alone, so that a match of any length fits a request."""
    entry, *others = islice(read_records(file, chosen), 2)
    try:
        replayed = entry.replayed()
        if others:
            raise Failure(
                f"{entry.file} has more than one record. "
                "Choose one with --match: bura replay lists them."
            )
        return excerpt(replayed, hand, moves, seat).as_json()
    except BadRecord as error:
        raise Failure(entry.describe(error)) from None
    except Malformed as error:
        raise Failure(str(error)) from None
