"""Reasons, in words."""

import pytest

from bura_coach.engine.advising.reasons import Reason, ReasonCode
from bura_words.catalogues import read_catalogues

CATALOGUES = read_catalogues()


@pytest.mark.parametrize("language", CATALOGUES)
def test_each_code_has_a_whole_sentence_and_no_sentence_lacks_a_code(language):
    catalogue = CATALOGUES[language]
    texts = [Reason(code, 0.3, 14, 2, 0.25).text for code in ReasonCode]
    assert {text.id for text in texts} == {i for i in catalogue if i.startswith("reasons.")}
    assert all(text.say(language).endswith(".") for text in texts)


@pytest.mark.parametrize(
    ("reason", "clause"),
    [
        (Reason(ReasonCode.GIVES_AWAY, points=1), "this adds 1 point to their trick"),
        (Reason(ReasonCode.GIVES_AWAY, points=21), "this adds 21 points to their trick"),
        (Reason(ReasonCode.BEATEN_SOMETIMES, 0.999), "this can be beaten over 99% of the time"),
        (
            Reason(ReasonCode.ABOVE_THRESHOLD, 0.252, threshold=0.25),
            "you win 25.2% of the time, and need 25.0% to accept",
        ),
    ],
)
def test_the_api_and_the_commands_get_an_english_clause(reason, clause):
    assert reason.as_json() == {"code": reason.code.name, "text": clause}
