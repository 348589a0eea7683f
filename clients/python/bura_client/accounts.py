"""The client's calls about its own account."""

from typing import Any

import grpc

from bura.v1 import account_pb2 as api
from bura_client.errors import BuraError
from bura_client.link import Link


class AccountCalls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.recovery_code = ""
        """From the last `register` or `recover_account`. Show it to the player to keep."""

    @property
    def credentials(self) -> api.Credentials:
        """Keep its `refresh_token`, to come back with `sign_in_with_token`."""
        if self._link.credentials is None:
            raise BuraError("TOKEN_MISSING", "Sign in first.", grpc.StatusCode.UNAUTHENTICATED)
        return self._link.credentials

    async def sign_in_as_guest(self, name: str = "") -> api.Account:
        request = api.SignInAsGuestRequest(name=name)
        return self._link.adopt(
            (await self._link.ask_players(self._link.accounts.SignInAsGuest, request)).credentials
        )

    async def sign_in_for_load_test(self, name: str = "", *, token: str = "") -> api.Account:
        """A guest matched only with other such guests. A load tester's `token` lifts the
        sign-up limit."""
        self._link.act_as(token)
        request = api.SignInAsGuestRequest(name=name, load_test=True)
        return self._link.adopt(
            (await self._link.ask_players(self._link.accounts.SignInAsGuest, request)).credentials
        )

    async def sign_in(self, name: str, password: str) -> api.Account:
        await self._check_password_is_safe()
        request = api.SignInRequest(name=name, password=password)
        return self._link.adopt(
            (await self._link.ask_players(self._link.accounts.SignIn, request)).credentials
        )

    async def sign_in_with_token(self, refresh_token: str) -> api.Account:
        """Takes a refresh token or a bot's key."""
        return await self._link.refresh(refresh_token)

    async def sign_in_with_credentials(self, credentials: api.Credentials) -> api.Account:
        """Takes an earlier run's `credentials`. While the players service is away it goes on with
        their access token, which still opens this account's seats, and refreshes when it can."""
        return await self._link.resume(credentials)

    async def register(self, name: str, password: str, *, bot: bool = False) -> api.Account:
        """Gives this guest a name and a password. If nobody is signed in, it makes the guest."""
        await self._check_password_is_safe()
        if self._link.credentials is None:
            await self.sign_in_as_guest()
        request = api.RegisterRequest(name=name, password=password, bot=bot)
        response = await self._link.ask_players(self._link.accounts.Register, request)
        self.recovery_code = response.recovery_code
        return self._link.adopt(response.credentials)

    async def recover_account(
        self, name: str, recovery_code: str, new_password: str
    ) -> api.Account:
        """Signs in, with a new password. The code is used up, and `recovery_code` has the next."""
        await self._check_password_is_safe()
        request = api.RecoverAccountRequest(
            name=name, recovery_code=recovery_code, new_password=new_password
        )
        response = await self._link.ask_players(self._link.accounts.RecoverAccount, request)
        self.recovery_code = response.recovery_code
        return self._link.adopt(response.credentials)

    async def renew_recovery_code(self, password: str) -> str:
        request = api.RenewRecoveryCodeRequest(password=password)
        return (
            await self._link.ask_players(self._link.accounts.RenewRecoveryCode, request)
        ).recovery_code

    async def providers(self) -> list[api.Provider]:
        request = api.ListProvidersRequest()
        return list(
            (await self._link.ask_players(self._link.accounts.ListProviders, request)).providers
        )

    async def sign_in_with_id_token(
        self,
        provider: str,
        id_token: str,
        secret: str,
        *,
        name: str = "",
        leave_guest: bool = False,
    ) -> api.Account:
        """The token's nonce is the SHA-256 of `secret`, in hexadecimal. After NAME_NEEDED or
        IDENTITY_HAS_ACCOUNT, ask the player, and call again with `name` or `leave_guest`."""
        request = api.SignInWithIdTokenRequest(
            provider=provider, id_token=id_token, secret=secret, name=name, leave_guest=leave_guest
        )
        return self._link.adopt(
            (
                await self._link.ask_players(self._link.accounts.SignInWithIdToken, request)
            ).credentials
        )

    async def credentials_for_user(
        self, backend_token: str, user_id: str, name: str = ""
    ) -> api.Credentials:
        """For a host's own server, to pass to its user. This client then carries that token."""
        self._link.act_as(backend_token)
        request = api.SignInByUserIdRequest(user_id=user_id, name=name)
        return (
            await self._link.ask_players(self._link.accounts.SignInByUserId, request)
        ).credentials

    async def sign_in_link(
        self, backend_token: str, table_url: str, user_id: str, name: str = "", page: str = ""
    ) -> str:
        """For a host's own server: an address that opens the web table at `table_url` signed in,
        once and within 2 minutes. This client then carries that token."""
        self._link.act_as(backend_token)
        request = api.CreateSignInLinkRequest(user_id=user_id, name=name, page=page)
        made = await self._link.ask_players(self._link.accounts.CreateSignInLink, request)
        return f"{table_url.removesuffix('/')}/{made.fragment}"

    async def sign_in_with_link(self, code: str) -> api.Account:
        """`code` is the secret in a link from the host's server. It is used up."""
        await self._check_password_is_safe()
        request = api.SignInByLinkRequest(code=code)
        return self._link.adopt(
            (await self._link.ask_players(self._link.accounts.SignInByLink, request)).credentials
        )

    async def accept_terms(self, version: str) -> None:
        request = api.AcceptTermsRequest(version=version)
        await self._link.ask_players(self._link.accounts.AcceptTerms, request)
        self.credentials.accepted_terms = version

    async def change_password(self, password: str, new_password: str) -> None:
        request = api.ChangePasswordRequest(password=password, new_password=new_password)
        await self._link.ask_players(self._link.accounts.ChangePassword, request)

    async def sign_out(self, *, everywhere: bool = False) -> None:
        await self._link.ask_players(
            self._link.accounts.SignOut, api.SignOutRequest(everywhere=everywhere)
        )
        self._link.act_as("")

    async def delete_account(self, password: str = "") -> None:
        await self._link.ask_players(
            self._link.accounts.DeleteAccount, api.DeleteAccountRequest(password=password)
        )
        self._link.act_as("")

    async def download_data(self) -> dict[str, Any]:
        """All that the service keeps about this account, live tables aside."""
        return await self._link.download(
            self._link.accounts.DownloadData, api.DownloadDataRequest()
        )

    async def create_bot_key(self, label: str = "") -> api.CreateBotKeyResponse:
        """Its `secret` goes to `sign_in_with_token`."""
        return await self._link.ask_players(
            self._link.accounts.CreateBotKey, api.CreateBotKeyRequest(label=label)
        )

    async def bot_keys(self) -> list[api.BotKey]:
        return list(
            (
                await self._link.ask_players(
                    self._link.accounts.ListBotKeys, api.ListBotKeysRequest()
                )
            ).keys
        )

    async def revoke_bot_key(self, key_id: str) -> None:
        await self._link.ask_players(
            self._link.accounts.RevokeBotKey, api.RevokeBotKeyRequest(id=key_id)
        )

    async def _check_password_is_safe(self) -> None:
        """A refusal cannot unsend a password, and this call gets NEEDS_TLS just when one would."""
        await self.providers()
