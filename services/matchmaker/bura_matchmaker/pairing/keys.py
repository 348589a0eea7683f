"""The keys of pairing, in the order in which shared.lua names them. It says what each holds."""

PREFIX = "bura:{pairing}:"


def _keys(names: str) -> tuple[str, ...]:
    return tuple(PREFIX + name for name in names.split())


PAIRING_KEYS = (
    *_keys("tickets waiting partners expiries bookings seats listed checks state wake:"),
    *_keys("house-bookings house-listed house-checks involved members reviews open strikes waits"),
)
"""They must agree with each other, so a backup reads them atomically."""
SCRIPT_KEYS = (*PAIRING_KEYS, *_keys("relations present online bots"))
REVIEWS_KEY = f"{PREFIX}reviews"


def notification_channel(account_id_or_code: str) -> str:
    return f"{PREFIX}wake:{account_id_or_code}"


def invitation_key(code: str) -> str:
    return f"{PREFIX}invitation:{code}"
