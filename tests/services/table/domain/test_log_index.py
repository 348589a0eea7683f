import tracemalloc
from itertools import accumulate

from bura_table.domain.log_index import LogIndex, packed_mark


def log_indexes(count):
    marks = (packed_mark(n.to_bytes(8), n, f"{n:016x}", b"") for n in range(count))
    return list(accumulate(marks, LogIndex.plus, initial=LogIndex()))


def test_the_index_of_every_state_of_a_long_log_fits_in_a_few_megabytes():
    tracemalloc.start()
    try:
        history = log_indexes(6700)
        size, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert history[-1].length == 6700
    assert size < 5_000_000


def test_a_request_is_found_only_where_a_mark_starts():
    log_index = log_indexes(100)[-1]
    assert [log_index.index_of_request(n.to_bytes(8)) for n in (0, 31, 32, 99)] == [0, 31, 32, 99]
    assert log_index.index_of_request(b"\0\0\0\7\0\0\0\7") is None
