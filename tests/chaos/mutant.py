"""The `bura` command with one safeguard taken out, to show that the checker notices."""

import hashlib
import sys

from bura_cli.main import main
from bura_table.domain import decisions
from bura_table.domain.state import TableState
from bura_table.storage import store


def without_the_position_check():
    make_move = decisions.make_move
    decisions.make_move = lambda state, now, move, expected, request: make_move(
        state, now, move, state.position, request
    )
    check = b"string.sub(last or '', 1, 8) ~= head"
    assert check in store._COMMIT.source
    store._COMMIT.source = store._COMMIT.source.replace(check, b"(last and head == '')")
    store._COMMIT.sha = hashlib.sha1(store._COMMIT.source).hexdigest().encode()


def without_the_request_id_check():
    TableState.index_of_request = lambda state, digest: None


MUTATIONS = {
    "position-check": without_the_position_check,
    "request-id-check": without_the_request_id_check,
}

if __name__ == "__main__":
    MUTATIONS[sys.argv.pop(1)]()
    main()
