"""The names of the keys of live play, and what each holds. prelude.lua knows them by these names.

They share a hash tag, so that claiming tickets or entries and booking their table is one step.
An index is a sorted set whose members all score 0, and so are in the order of their text.
"""

_PREFIX = "bura:{pairing}:"


def _keys(*names: str) -> tuple[str, ...]:
    return tuple(_PREFIX + name for name in names)


STATE_KEY = f"{_PREFIX}state"
"""hash: maintenance, full_until, playing, and writes, which durable scripts bump"""
INVOLVED_KEY = f"{_PREFIX}involved"
"""index: account|code, for the invitations that its stream shows"""
REVIEWS_KEY = f"{_PREFIX}reviews"
"""sorted set: code -> when to look at that invitation again, in seconds"""
LISTED_INVITATIONS_KEY = f"{_PREFIX}open"
"""sorted set: code -> when it came into the lobby"""
TOURNAMENTS_DUE_KEY = f"{_PREFIX}tournament-due"
"""sorted set: id -> when a matchmaker should next look at it, in seconds"""
ACCOUNT_CHECKS_KEY = f"{_PREFIX}account-checks"
"""sorted set: account -> when to see whether it is banned or gone, in seconds"""
_CHANNEL_PREFIX = f"{_PREFIX}wake:"

_BOOKINGS = _keys(
    "bookings",  # hash: table id -> booking, from pairing until the match's result
    "listed",  # index: listing|when booked|table id, for tables that exist
    "checks",  # sorted set: table id -> when to call CreateTable for it again
    "seats",  # index: account|table id
    "rated-changes",  # stream: the rated and tournament tables last booked or released
    "strikes",  # hash: account -> its Strikes
    "waits",  # sorted set: account -> when it may next be paired
)
_QUEUE = _keys(
    "tickets",  # hash: account -> ticket
    "waiting",  # index: pool|rating|since|account, for tickets that may be paired
    "partners",  # index: pool|partner code|since|account
    "expiries",  # sorted set: account -> when its ticket expires
)
_INVITATIONS = (
    *_keys("members"),  # hash: code -> the accounts whose streams show it
    INVOLVED_KEY,
    REVIEWS_KEY,
    LISTED_INVITATIONS_KEY,
)
_TOURNAMENTS = (
    *_keys(
        "tournament-plans",  # hash: id -> tournament, until SQL has confirmed it as finished
        "tournament-counts",  # hash: id|matches -> how many, id|entries -> the last number drawn
        "tournament-lists",  # index: list|start|id, until it is over
        "tournament-entries",  # hash: id|entry's number -> entry
        "tournament-roster",  # index: id|player|account|number, and id|code|partner code|number
        "tournament-ranks",  # index: an entry's `rank`, in the order of places
        "tournament-waiting",  # index: id|since|accounts|number, for entries that want a match
        "tournament-tables",  # index: id|table id, until its result is counted
        "tournament-versions",  # hash: id -> a number that rises with each change that SQL keeps
        "entrant-names",  # hash: account -> name, for the makers and players of those tournaments
    ),
    TOURNAMENTS_DUE_KEY,
)
_LEASES = _keys("present", "online", "bots")  # sorted sets: account -> when its lease ends
_FROM_FEED = (
    *_keys(
        "feed",  # hash: position; and the store that `blocks` is a copy of, and its rebuilt_at
        "blocks",  # index: account|block or block-by|other
        "blocks-next",  # The same, while it is rebuilt.
    ),
    ACCOUNT_CHECKS_KEY,
)

SCRIPT_KEYS = (
    STATE_KEY,
    _CHANNEL_PREFIX,
    *_BOOKINGS,
    *_QUEUE,
    *_INVITATIONS,
    *_LEASES,
    *_FROM_FEED,
)
TOURNAMENT_SCRIPT_KEYS = (*SCRIPT_KEYS, *_TOURNAMENTS)


def notification_channel(account_id_or_code: str) -> str:
    return _CHANNEL_PREFIX + account_id_or_code


def invitation_key(code: str) -> str:
    return f"{_PREFIX}invitation:{code}"


def invitations_of_key(account_id: str) -> str:
    """sorted set: code -> when it expires, for each invitation that holds the account's name"""
    return f"{_PREFIX}invitations-of:{account_id}"
