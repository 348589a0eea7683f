import secrets

from bura_serving.auth.tokens import Identity, Tokens
from tests.support.deployment import SECRET

PASSWORD = "სამი კარტი ხელში"


def unique_name(start="Player"):
    return f"{start} {secrets.randbelow(10**12)}"


def token_for(role):
    return Tokens(SECRET).issue(Identity(role, "tests"), 3600)
