"""Waiting out an access token."""

from bura_serving.auth.tokens import Tokens
from bura_serving.refusals import Reason, Refused
from tests.support.deployment import SECRET
from tests.support.waiting import eventually


async def until_expired(token):
    def has_expired():
        try:
            Tokens(SECRET).verify(token)
        except Refused as refusal:
            return refusal.reason is Reason.TOKEN_EXPIRED
        return False

    await eventually(has_expired)
