"""Checks of what other services send."""

import re

from bura_serving.refusals import Reason, Refused

TABLE_ID = re.compile("[0-9a-f]{24}")
ACCOUNT_ID = re.compile("[!-~]{1,64}")


def malformed(sentence: str) -> Refused:
    return Refused(Reason.MALFORMED_REQUEST, sentence)


def checked_account_id(given: str) -> str:
    if not ACCOUNT_ID.fullmatch(given):
        raise malformed("That is not an account's id.")
    return given
