"""Wires the matchmaker's parts together."""

from bura.internal.v1 import access_pb2, auditing_pb2, results_pb2
from bura.v1 import account_pb2, admin_pb2, invitation_pb2, lobby_pb2, matchmaker_pb2, standings_pb2
from bura_matchmaker.accounts import servicer as accounts_servicer
from bura_matchmaker.accounts.accounts import Accounts
from bura_matchmaker.accounts.revocations import RevocationList
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.archive import Archive
from bura_matchmaker.backfill import Backfill
from bura_matchmaker.internal_servicer import InternalServicer
from bura_matchmaker.lobby.account_stream import AccountStreams
from bura_matchmaker.lobby.contacts import Contacts
from bura_matchmaker.lobby.open_tables import OpenTables
from bura_matchmaker.lobby.servicer import TOKEN_OPTIONAL, LobbyServicer
from bura_matchmaker.oidc.providers import Providers
from bura_matchmaker.pairing import servicer as pairing_servicer
from bura_matchmaker.pairing.census import keep_counting
from bura_matchmaker.pairing.entrants import Entrants
from bura_matchmaker.pairing.hosting import Hosting
from bura_matchmaker.pairing.identifiers import Identifiers
from bura_matchmaker.pairing.invitation_servicer import InvitationServicer
from bura_matchmaker.pairing.invitation_store import InvitationStore
from bura_matchmaker.pairing.invitations import Invitations
from bura_matchmaker.pairing.notifications import Notifications
from bura_matchmaker.pairing.opener import Opener
from bura_matchmaker.pairing.presence import Presence
from bura_matchmaker.pairing.queue import Queue
from bura_matchmaker.pairing.relations import Relations
from bura_matchmaker.pairing.reviewer import Reviewer
from bura_matchmaker.pairing.store import PairingStore
from bura_matchmaker.privacy.download import Download
from bura_matchmaker.privacy.erasure import Erasure
from bura_matchmaker.privacy.removal import Removal
from bura_matchmaker.privacy.table_data import TableData
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_matchmaker.standings.servicer import StandingsServicer
from bura_matchmaker.standings.standings import Standings
from bura_matchmaker.support.audit_pages import AuditPages
from bura_matchmaker.support.directory import Directory
from bura_matchmaker.support.servicer import AdminServicer
from bura_matchmaker.throttle import Throttle
from bura_matchmaker.tournaments.wiring import Tournaments
from bura_serving.auth.tokens import Role
from bura_serving.calls.audit import AuditLog
from bura_serving.calls.rpc import Api
from bura_serving.redis.client import Redis
from bura_serving.redis.last_backup import keep_reporting_backups
from bura_serving.refusals import Reason
from bura_serving.runtime.tasks import Tasks
from bura_serving.server import Server


class MatchmakerService:
    def __init__(
        self, settings: MatchmakerSettings, peers: MatchmakerPeers, redis: Redis, server: Server
    ) -> None:
        self._redis = redis
        self._tasks = Tasks()
        revocations = RevocationList(redis, settings.token_seconds, server.revocations)
        server.follow_revocations(revocations.since)
        accounts = Accounts(redis, AccountStore(redis, settings.guest_days), revocations)
        sign_ups = Throttle(
            redis,
            "sign-ups from your network",
            settings.sign_ups_per_hour,
            Reason.TOO_MANY_SIGN_UPS,
        )
        downloads = Throttle(redis, "downloads", 10, Reason.TOO_MANY_DOWNLOADS)
        exchanges = Throttle(
            redis, "failed sign-ins from your network", 2000, Reason.TOO_MANY_ATTEMPTS
        )
        self._providers = Providers(settings.oidc_providers)
        tables, archive = server.peer(peers.table_address, "matchmaker"), None
        if peers.archive_address:
            archive = Archive(server.peer(peers.archive_address, "matchmaker"))
        forward = archive.append_audit_entries if archive else None
        audit = AuditLog(redis, "matchmaker", forward, settings.record_days)
        pairing = PairingStore(redis, settings.tables_per_account, settings.abort_wait)
        relations, presence = Relations(redis), Presence(redis, settings.presence_seconds)
        standings = Standings(
            redis,
            accounts.store,
            settings.record_days,
            archive,
            pairing.is_seated,
            relations.delete,
        )
        entrants = Entrants(standings.store, accounts.store, settings.rated_needs_registration)
        identifiers, opener = Identifiers(server.tokens), Opener(pairing, tables)
        invitations = Invitations(
            InvitationStore(redis, pairing, settings.presence_seconds), pairing
        )
        hosting = Hosting(redis, invitations, entrants, identifiers, settings.challenge_seconds)
        open_tables = OpenTables(pairing, invitations)
        tournaments = Tournaments(
            redis,
            archive,
            settings.record_days,
            server.tokens,
            accounts.store,
            standings.store,
            entrants,
            pairing,
            opener,
        )
        removal = Removal(
            redis, accounts.store, pairing, invitations, opener, tournaments.organiser
        )
        notifications = self._notifications = Notifications(redis.subscriptions)
        queue = Queue(pairing, opener, notifications, presence, self._tasks)
        table_data = TableData(tables)
        download = Download(standings, table_data, audit, archive, relations, tournaments.views)
        erasure = Erasure(
            redis, accounts, standings, pairing, invitations, removal, table_data, audit, archive
        )
        backfill = Backfill(accounts.store, standings)
        redis.watch.on_restored(backfill.start_again)
        directory = Directory(
            accounts.store, standings.store, pairing, backfill.ensure_guests_indexed
        )
        internal = InternalServicer(standings, pairing, revocations, audit, tournaments.store)
        self._loops = [
            opener.keep_opening,
            presence.keep_renewing,
            Reviewer(redis, invitations, pairing, opener).keep_reviewing,
            open_tables.keep_refreshing,
            removal.keep_removing,
            standings.keep_sweeping,
            audit.keep_forwarding,
            erasure.keep_erasing,
            erasure.keep_erasing_deleted,
            backfill.keep_catching_up,
            lambda: keep_counting(pairing),
            lambda: keep_reporting_backups(redis),
            *tournaments.loops,
        ]
        if standings.mover:
            self._loops.append(standings.mover.keep_moving)
        apis = [
            Api(
                account_pb2.DESCRIPTOR.services_by_name["AccountService"],
                accounts_servicer.AccountServicer(
                    accounts,
                    sign_ups,
                    server.tokens,
                    settings.token_seconds,
                    accounts_servicer.AccountData(
                        download.pieces, erasure.delete, standings.store.relist
                    ),
                    downloads,
                    self._providers,
                    exchanges,
                ),
                Role.PLAYER,
                accounts_servicer.OPEN_METHODS,
                token_optional=accounts_servicer.TOKEN_OPTIONAL,
                other_roles=accounts_servicer.OTHER_ROLES,
            ),
            Api(
                matchmaker_pb2.DESCRIPTOR.services_by_name["MatchmakerService"],
                pairing_servicer.MatchmakerServicer(pairing, queue, opener, entrants, identifiers),
                Role.PLAYER,
                pairing_servicer.OPEN_METHODS,
            ),
            Api(
                invitation_pb2.DESCRIPTOR.services_by_name["InvitationService"],
                InvitationServicer(
                    redis,
                    pairing,
                    invitations,
                    hosting,
                    opener,
                    notifications,
                    presence,
                    entrants,
                    accounts.store,
                ),
                Role.PLAYER,
            ),
            Api(
                lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"],
                LobbyServicer(
                    AccountStreams(
                        pairing,
                        invitations,
                        notifications,
                        presence,
                        open_tables,
                        tournaments.followers,
                    ),
                    open_tables,
                    Contacts(
                        relations,
                        accounts.store,
                        pairing,
                        invitations,
                        opener,
                        standings.watch_expiry,
                    ),
                    presence,
                    pairing,
                    accounts.store,
                    standings.store,
                ),
                Role.PLAYER,
                token_optional=TOKEN_OPTIONAL,
            ),
            Api(
                standings_pb2.DESCRIPTOR.services_by_name["StandingsService"],
                StandingsServicer(standings.store, standings.matches, accounts.store),
                Role.PLAYER,
            ),
            Api(
                admin_pb2.DESCRIPTOR.services_by_name["AdminService"],
                AdminServicer(
                    accounts,
                    directory,
                    pairing,
                    standings,
                    download,
                    erasure,
                    removal,
                    audit,
                    AuditPages(audit, archive),
                ),
                Role.OPERATOR,
            ),
            Api(results_pb2.DESCRIPTOR.services_by_name["ResultsService"], internal, Role.SERVICE),
            Api(access_pb2.DESCRIPTOR.services_by_name["AccessService"], internal, Role.SERVICE),
            Api(
                auditing_pb2.DESCRIPTOR.services_by_name["AuditingService"], internal, Role.SERVICE
            ),
            *tournaments.apis(notifications, presence, audit),
        ]
        self.apis = [api._replace(on_players_call=presence.note_call) for api in apis]

    @property
    def is_ready(self) -> bool:
        return self._redis.is_reachable

    async def start(self) -> None:
        for loop in self._loops:
            self._tasks.keep_running(loop)

    def drain(self) -> None:
        self._notifications.drain()

    async def stop(self) -> None:
        await self._tasks.stop()
        await self._providers.close()
