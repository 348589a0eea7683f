"""What each feature of live play is given to wire itself with."""

from typing import NamedTuple

from bura_matchmaker.feed.follower import FeedFollower
from bura_matchmaker.players import Players
from bura_matchmaker.settings import MatchmakerSettings
from bura_serving.auth.tokens import Tokens
from bura_serving.calls.audit import AuditLog
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.redis.client import Redis
from bura_serving.runtime.tasks import Tasks


class Context(NamedTuple):
    redis: Redis
    settings: MatchmakerSettings
    tokens: Tokens
    tasks: Tasks
    audit: AuditLog
    players: Players
    feed: FeedFollower
    blocked_words: BlockedWords
