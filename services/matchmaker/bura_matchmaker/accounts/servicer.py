"""bura.v1.AccountService."""

from bura.v1 import account_pb2 as api
from bura_matchmaker.accounts.names import clean_name
from bura_matchmaker.accounts.store import Accounts, SignedIn
from bura_serving.rpc import Call
from bura_serving.tokens import Identity, Role, Tokens

OPEN_METHODS = frozenset({"SignInAsGuest", "RefreshToken"})


class AccountServicer:
    def __init__(self, accounts: Accounts, tokens: Tokens, token_seconds: int) -> None:
        self._accounts = accounts
        self._tokens = tokens
        self._token_seconds = token_seconds

    async def SignInAsGuest(
        self, request: api.SignInAsGuestRequest, call: Call
    ) -> api.SignInAsGuestResponse:
        signed_in = await self._accounts.create_guest(clean_name(request.name) or "Guest")
        return api.SignInAsGuestResponse(credentials=self._credentials(signed_in))

    async def RefreshToken(
        self, request: api.RefreshTokenRequest, call: Call
    ) -> api.RefreshTokenResponse:
        signed_in = await self._accounts.refresh(request.refresh_token)
        return api.RefreshTokenResponse(credentials=self._credentials(signed_in))

    def _credentials(self, signed_in: SignedIn) -> api.Credentials:
        identity = Identity(Role.PLAYER, signed_in.account_id, signed_in.name)
        return api.Credentials(
            account=api.Account(id=identity.id, name=identity.name),
            access_token=self._tokens.issue(identity, self._token_seconds),
            expires_in_seconds=self._token_seconds,
            refresh_token=signed_in.refresh_token,
        )
