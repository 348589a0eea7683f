import sys
from functools import partial

import pytest

from bura_players.accounts.names import clean_name
from bura_serving.calls.text import clean_text, one_line
from bura_serving.refusals import Refused


@pytest.mark.parametrize("clean", [clean_name, partial(clean_text, what="A note", most=300)])
def test_a_long_run_of_marks_is_refused_before_it_is_normalised(clean):
    called = []
    sys.setprofile(lambda frame, *_: called.append(frame.f_code))
    try:
        with pytest.raises(Refused, match="at most"):
            clean("a" + "\u0301" * 15_000 + "\u0316" * 15_000)
    finally:
        sys.setprofile(None)
    assert one_line.__code__ not in called


@pytest.mark.parametrize(
    "text", ["\u200d", "\u200c \u200d", "\u3164", "\u115f\u1160", "\u2800", "\ufe0f", "\u0301"]
)
def test_text_that_cannot_be_seen_is_empty(text):
    assert clean_text(text, "A name", 60) == ""
    assert clean_text(f"ა{text}", "A name", 60) == f"ა{text}"
