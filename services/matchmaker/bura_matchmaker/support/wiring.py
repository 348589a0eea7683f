"""Wires what operators use."""

from bura.v1 import admin_pb2
from bura_matchmaker.lasting import LastingData
from bura_matchmaker.lobby.live_play import LivePlay
from bura_matchmaker.privacy.wiring import PrivacyFeature
from bura_matchmaker.support.audit_pages import AuditPages
from bura_matchmaker.support.directory import Directory
from bura_matchmaker.support.servicer import AdminServicer
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api


def admin_api(data: LastingData, live_play: LivePlay, privacy: PrivacyFeature) -> Api:
    directory = Directory(
        data.accounts.store, data.standings.store, live_play, data.backfill.ensure_guests_indexed
    )
    servicer = AdminServicer(
        data.accounts,
        directory,
        live_play,
        data.standings,
        privacy.download,
        privacy.erasure,
        data.audit,
        AuditPages(data.audit, data.archive),
    )
    return Api(admin_pb2.DESCRIPTOR.services_by_name["AdminService"], servicer, Role.OPERATOR)
