"""Wires what outlasts a match: accounts, ratings, contacts, finished tournaments, the audit log."""

from collections.abc import Awaitable, Callable

from bura.v1 import standings_pb2
from bura_matchmaker.accounts.accounts import Accounts
from bura_matchmaker.accounts.revocations import RevocationList
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.archive import Archive
from bura_matchmaker.backfill import Backfill
from bura_matchmaker.contacts.relations import Relations
from bura_matchmaker.finished_tournaments.store import FinishedTournaments
from bura_matchmaker.players import Players
from bura_matchmaker.settings import MatchmakerSettings
from bura_matchmaker.standings.servicer import StandingsServicer
from bura_matchmaker.standings.standings import Standings
from bura_serving.auth.tokens import Role
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Api
from bura_serving.redis.client import Redis
from bura_serving.server import Server


class LastingData:
    def __init__(
        self,
        redis: Redis,
        settings: MatchmakerSettings,
        server: Server,
        archive: Archive | None,
        is_seated: Callable[[str], Awaitable[bool]],
    ) -> None:
        self.archive = archive
        self.revocations = RevocationList(redis, settings.token_seconds, server.revocations)
        server.follow_revocations(self.revocations.since)
        store, days = AccountStore(redis, settings.guest_days), settings.record_days
        self.accounts = Accounts(redis, store, self.revocations)
        forward = archive.append_audit_entries if archive else None
        self.audit = AuditLog(redis, "matchmaker", forward, days)
        self.relations = Relations(redis)
        standings = Standings(redis, store, days, archive, is_seated, self.relations.delete)
        self.standings, finished = standings, FinishedTournaments(redis, archive, days)
        self.players = Players(store, standings, self.relations, finished)
        self.backfill = Backfill(store, standings)
        redis.watch.on_restored(self.backfill.note_restore)
        service = standings_pb2.DESCRIPTOR.services_by_name["StandingsService"]
        self.apis = [
            Api(service, StandingsServicer(standings.store, standings.matches, store), Role.PLAYER)
        ]
        self.loops = [
            standings.keep_sweeping,
            self.audit.keep_forwarding,
            self.backfill.keep_catching_up,
            finished.keep_clearing,
        ]
        if standings.mover:
            self.loops.append(standings.mover.keep_moving)
