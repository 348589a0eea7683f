"""Wires bura.v1.AccountService, which reaches a player's data in every feature."""

from bura.v1 import account_pb2
from bura_matchmaker.accounts.servicer import (
    OPEN_METHODS,
    OTHER_ROLES,
    TOKEN_OPTIONAL,
    AccountData,
    AccountServicer,
)
from bura_matchmaker.context import Context
from bura_matchmaker.lasting import LastingData
from bura_matchmaker.oidc.providers import Providers
from bura_matchmaker.privacy.wiring import PrivacyFeature
from bura_matchmaker.throttle import Throttle
from bura_serving.auth.tokens import Role
from bura_serving.calls.rpc import Api
from bura_serving.refusals import Reason


def account_api(
    context: Context, data: LastingData, privacy: PrivacyFeature, providers: Providers
) -> Api:
    redis, settings = context.redis, context.settings
    servicer = AccountServicer(
        data.accounts,
        Throttle(
            redis,
            "sign-ups from your network",
            settings.sign_ups_per_hour,
            Reason.TOO_MANY_SIGN_UPS,
        ),
        context.tokens,
        settings.token_seconds,
        AccountData(privacy.download.pieces, privacy.erasure.delete, data.standings.store.relist),
        Throttle(redis, "downloads", 10, Reason.TOO_MANY_DOWNLOADS),
        providers,
        Throttle(redis, "failed sign-ins from your network", 2000, Reason.TOO_MANY_ATTEMPTS),
    )
    return Api(
        account_pb2.DESCRIPTOR.services_by_name["AccountService"],
        servicer,
        Role.PLAYER,
        OPEN_METHODS,
        token_optional=TOKEN_OPTIONAL,
        other_roles=OTHER_ROLES,
    )
