"""bura.v1.AccountService."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine
from contextlib import aclosing
from typing import Any, NamedTuple

import structlog

from bura.v1 import account_pb2 as api
from bura_players.accounts import sign_in_links, terms
from bura_players.accounts.account import Account, RefreshToken
from bura_players.accounts.accounts import Accounts, SignedIn
from bura_players.accounts.external import ExternalAccounts
from bura_players.accounts.faces import set_face
from bura_players.accounts.names import (
    MAX_NAME_LENGTH,
    check_allowed,
    clean_guest_name,
    clean_name,
    clean_registered_name,
)
from bura_players.accounts.rows import to_ms
from bura_players.accounts.settings import AccountSettings
from bura_players.accounts.throttle import Throttle, charging_failures, refunding_outages, take
from bura_players.accounts.visits import Visits
from bura_players.oidc.providers import Providers
from bura_players.times import now_ms, timestamp
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.calls.rpc import Call
from bura_serving.calls.text import clean_text
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

OPEN_METHODS = frozenset(
    {"SignInAsGuest", "SignIn", "SignInByLink", "RefreshToken", "RecoverAccount"}
    | {"ListProviders", "StartAuthorization", "FinishAuthorization"}
)
TOKEN_OPTIONAL = frozenset({"SignInWithIdToken", "ListNotices"})
OTHER_ROLES = {"SignInByUserId": Role.BACKEND, "CreateSignInLink": Role.BACKEND}

_DOWNLOADS = Throttle("downloads", 10, Reason.TOO_MANY_DOWNLOADS)
_EXCHANGES = Throttle("failed sign-ins from your network", 2000, Reason.TOO_MANY_ATTEMPTS)


class AccountData(NamedTuple):
    """What can be done with all that is kept about an account, here and in other services."""

    download: Callable[[Account], AsyncGenerator[str, None]]
    delete: Callable[[str], Coroutine[Any, Any, None]]


class AccountServicer:
    def __init__(
        self,
        accounts: Accounts,
        settings: AccountSettings,
        tokens: Tokens,
        data: AccountData,
        providers: Providers,
        visits: Visits,
        blocked: BlockedWords,
    ) -> None:
        self._visits = visits
        self._blocked = blocked
        self._accounts = accounts
        self._database = accounts.store.database
        self._external = ExternalAccounts(accounts.store, blocked)
        self._providers = providers
        self._sign_ups = Throttle(
            "sign-ups from your network", settings.sign_ups_per_hour, Reason.TOO_MANY_SIGN_UPS
        )
        self._tokens = tokens
        self._token_seconds = settings.token_seconds
        self._data = data

    async def SignInAsGuest(
        self, request: api.SignInAsGuestRequest, call: Call
    ) -> api.SignInAsGuestResponse:
        name = clean_guest_name(request.name, self._blocked.list)
        is_exempt = request.load_test and self._is_exempt_from_limit(call)
        sign_ups = None if is_exempt else self._sign_ups.of(call.address)
        kind = api.ACCOUNT_KIND_LOAD_TEST if request.load_test else api.ACCOUNT_KIND_GUEST
        signed_in = await self._accounts.add_guest(name, kind, sign_ups)
        call.bill.waive()  # A whole school may come at once, from one address.
        self._visits.note(signed_in.account, call.address, request.device_id)
        return api.SignInAsGuestResponse(credentials=self._credentials(signed_in))

    async def Register(self, request: api.RegisterRequest, call: Call) -> api.RegisterResponse:
        call.refuse_in_clear()
        check_allowed(name := clean_registered_name(request.name), self._blocked.list)
        await self._database.write(take, [self._sign_ups.of(call.address)])
        signed_in = await self._accounts.register(
            call.caller, name, request.password, request.bot, call.address
        )
        return api.RegisterResponse(
            credentials=self._credentials(signed_in), recovery_code=signed_in.recovery_code
        )

    async def SignIn(self, request: api.SignInRequest, call: Call) -> api.SignInResponse:
        call.refuse_in_clear()
        signed_in = await self._accounts.sign_in(
            clean_name(request.name), request.password, call.address
        )
        self._visits.note(signed_in.account, call.address, request.device_id)
        return api.SignInResponse(credentials=self._credentials(signed_in))

    async def ListProviders(
        self, request: api.ListProvidersRequest, call: Call
    ) -> api.ListProvidersResponse:
        call.refuse_in_clear()  # So a page learns it before it asks for a password.
        return api.ListProvidersResponse(providers=self._providers.listed)

    async def StartAuthorization(
        self, request: api.StartAuthorizationRequest, call: Call
    ) -> api.StartAuthorizationResponse:
        call.refuse_in_clear()
        url, secret = await self._providers[request.provider].start(request.redirect_uri)
        return api.StartAuthorizationResponse(url=url, secret=secret)

    async def FinishAuthorization(
        self, request: api.FinishAuthorizationRequest, call: Call
    ) -> api.FinishAuthorizationResponse:
        call.refuse_in_clear()
        provider = self._providers[request.provider]
        bucket = _EXCHANGES.of(call.address)
        async with charging_failures(self._database, Reason.AUTHORIZATION_FAILED, bucket):
            id_token = await provider.finish(request.redirect_uri, request.secret, request.query)
        return api.FinishAuthorizationResponse(id_token=id_token)

    async def SignInWithIdToken(
        self, request: api.SignInWithIdTokenRequest, call: Call
    ) -> api.SignInWithIdTokenResponse:
        call.refuse_in_clear()
        who = await self._providers[request.provider].identify(request.id_token, request.secret)
        signed_in = await self._external.sign_in_by_provider(
            who, request.name, call.caller.id, request.leave_guest, self._sign_ups.of(call.address)
        )
        self._visits.note(signed_in.account, call.address, "")
        return api.SignInWithIdTokenResponse(credentials=self._credentials(signed_in))

    async def SignInByUserId(
        self, request: api.SignInByUserIdRequest, call: Call
    ) -> api.SignInByUserIdResponse:
        signed_in = await self._external.sign_in_by_backend(
            call.caller.id, request.user_id, request.name
        )
        return api.SignInByUserIdResponse(credentials=self._credentials(signed_in))

    async def CreateSignInLink(
        self, request: api.CreateSignInLinkRequest, call: Call
    ) -> api.CreateSignInLinkResponse:
        link = await self._external.add_link(
            call.caller.id, request.user_id, request.name, request.page
        )
        return api.CreateSignInLinkResponse(
            fragment=link.fragment,
            code=link.code,
            expires_in_seconds=sign_in_links.SECONDS,
            account=link.account.as_message(),
        )

    async def SignInByLink(
        self, request: api.SignInByLinkRequest, call: Call
    ) -> api.SignInByLinkResponse:
        call.refuse_in_clear()
        signed_in = await self._external.sign_in_by_link(request.code)
        self._visits.note(signed_in.account, call.address, request.device_id)
        return api.SignInByLinkResponse(credentials=self._credentials(signed_in))

    async def RecoverAccount(
        self, request: api.RecoverAccountRequest, call: Call
    ) -> api.RecoverAccountResponse:
        call.refuse_in_clear()
        signed_in = await self._accounts.recover(
            clean_name(request.name), request.recovery_code, request.new_password, call.address
        )
        credentials = self._credentials(signed_in)
        log.info("account recovered")
        return api.RecoverAccountResponse(
            credentials=credentials, recovery_code=signed_in.recovery_code
        )

    async def RenewRecoveryCode(
        self, request: api.RenewRecoveryCodeRequest, call: Call
    ) -> api.RenewRecoveryCodeResponse:
        call.refuse_in_clear()
        code = await self._accounts.renew_recovery_code(call.caller, request.password, call.address)
        return api.RenewRecoveryCodeResponse(recovery_code=code)

    async def RefreshToken(
        self, request: api.RefreshTokenRequest, call: Call
    ) -> api.RefreshTokenResponse:
        signed_in = await self._accounts.refresh(RefreshToken.parse(request.refresh_token))
        if not signed_in.account.is_guest:
            call.refuse_in_clear()
        self._visits.note(signed_in.account, call.address, request.device_id)
        return api.RefreshTokenResponse(credentials=self._credentials(signed_in))

    async def SignOut(self, request: api.SignOutRequest, call: Call) -> api.SignOutResponse:
        await self._accounts.sign_out(call.caller, request.everywhere)
        return api.SignOutResponse()

    async def ChangePassword(
        self, request: api.ChangePasswordRequest, call: Call
    ) -> api.ChangePasswordResponse:
        call.refuse_in_clear()
        await self._accounts.change_password(
            call.caller, request.password, request.new_password, call.address
        )
        return api.ChangePasswordResponse()

    async def SetFace(self, request: api.SetFaceRequest, call: Call) -> api.SetFaceResponse:
        await self._database.write(set_face, call.caller.id, request.face)
        return api.SetFaceResponse()

    async def AcceptTerms(
        self, request: api.AcceptTermsRequest, call: Call
    ) -> api.AcceptTermsResponse:
        await self._database.write(terms.accept, call.caller.id, request.version, now_ms())
        return api.AcceptTermsResponse()

    async def DeleteAccount(
        self, request: api.DeleteAccountRequest, call: Call
    ) -> api.DeleteAccountResponse:
        if request.password:
            call.refuse_in_clear()
        await self._accounts.confirm_deletion(call.caller, request.password, call.address)
        await self._data.delete(call.caller.id)
        log.info("account deleted")
        return api.DeleteAccountResponse()

    async def DownloadData(
        self, request: api.DownloadDataRequest, call: Call
    ) -> AsyncIterator[api.DownloadDataResponse]:
        account = await self._accounts.store.find(call.caller.id)
        async with (
            refunding_outages(self._database, _DOWNLOADS.of(account.id)),
            aclosing(self._data.download(account)) as pieces,
        ):
            async for text in pieces:
                yield api.DownloadDataResponse(text=text)

    async def CreateBotKey(
        self, request: api.CreateBotKeyRequest, call: Call
    ) -> api.CreateBotKeyResponse:
        call.refuse_in_clear()
        label = clean_text(request.label, "A label", MAX_NAME_LENGTH)
        account, token, _ = await self._accounts.add_key(call.caller, label)
        return api.CreateBotKeyResponse(key=_key_message(account, token.sign_in), secret=str(token))

    async def ListBotKeys(
        self, request: api.ListBotKeysRequest, call: Call
    ) -> api.ListBotKeysResponse:
        account = await self._accounts.store.find(call.caller.id)
        return api.ListBotKeysResponse(keys=[_key_message(account, key) for key in account.keys])

    async def RevokeBotKey(
        self, request: api.RevokeBotKeyRequest, call: Call
    ) -> api.RevokeBotKeyResponse:
        await self._accounts.revoke_key(call.caller, request.id)
        return api.RevokeBotKeyResponse()

    def _is_exempt_from_limit(self, call: Call) -> bool:
        if not call.token:
            return False
        call.refuse_in_clear()
        if self._tokens.verify(call.token).role not in (Role.LOAD_TESTER, Role.OPERATOR):
            raise Refused(Reason.WRONG_KIND_OF_TOKEN, "That is not a load tester's token.")
        return True

    def _credentials(self, signed_in: SignedIn) -> api.Credentials:
        account, shown = signed_in.account, signed_in.account.as_message()
        structlog.contextvars.bind_contextvars(account_id=account.id)
        identity = Identity(
            Role.PLAYER,
            shown.id,
            shown.name,
            shown.kind,
            signed_in.token.sign_in,
            account.generation,
            account.silenced_until,
        )
        return api.Credentials(
            account=shown,
            access_token=self._tokens.issue(identity, self._token_seconds),
            expires_in_seconds=self._token_seconds,
            refresh_token=str(signed_in.token),
            passwordless=not (account.is_guest or account.has_password),
            accepted_terms=account.accepted_terms,
        )


def _key_message(account: Account, key_id: str) -> api.BotKey:
    key = account.keys[key_id]
    return api.BotKey(
        id=key_id, label=key.key_label or "", created_at=timestamp(to_ms(key.made_at))
    )
