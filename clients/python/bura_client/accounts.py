"""The client's calls about its own account."""

from typing import Any

import grpc

from bura.v1 import account_pb2 as api
from bura_client.errors import BuraError
from bura_client.link import Link


class AccountCalls:
    def __init__(self, link: Link) -> None:
        self._link = link

    @property
    def credentials(self) -> api.Credentials:
        """Keep its `refresh_token`, to come back with `sign_in_with_token`."""
        if self._link.credentials is None:
            raise BuraError("TOKEN_MISSING", "Sign in first.", grpc.StatusCode.UNAUTHENTICATED)
        return self._link.credentials

    async def sign_in_as_guest(self, name: str = "") -> api.Account:
        request = api.SignInAsGuestRequest(name=name)
        return self._link.adopt(
            (await self._link.ask(self._link.accounts.SignInAsGuest, request)).credentials
        )

    async def sign_in_for_load_test(self, name: str = "", *, token: str = "") -> api.Account:
        """A guest matched only with other such guests. A load tester's `token` lifts the
        sign-up limit."""
        self._link.act_as(token)
        request = api.SignInAsGuestRequest(name=name, load_test=True)
        return self._link.adopt(
            (await self._link.ask(self._link.accounts.SignInAsGuest, request)).credentials
        )

    async def sign_in(self, name: str, password: str) -> api.Account:
        request = api.SignInRequest(name=name, password=password)
        return self._link.adopt(
            (await self._link.ask(self._link.accounts.SignIn, request)).credentials
        )

    async def sign_in_with_token(self, refresh_token: str) -> api.Account:
        """Takes a refresh token or a bot's key."""
        return await self._link.refresh(refresh_token)

    async def register(self, name: str, password: str, *, bot: bool = False) -> api.Account:
        """Gives this guest a name and a password. If nobody is signed in, it makes the guest."""
        if self._link.credentials is None:
            await self.sign_in_as_guest()
        request = api.RegisterRequest(name=name, password=password, bot=bot)
        return self._link.adopt(
            (await self._link.ask(self._link.accounts.Register, request)).credentials
        )

    async def change_password(self, password: str, new_password: str) -> None:
        request = api.ChangePasswordRequest(password=password, new_password=new_password)
        await self._link.ask(self._link.accounts.ChangePassword, request)

    async def sign_out(self, *, everywhere: bool = False) -> None:
        await self._link.ask(self._link.accounts.SignOut, api.SignOutRequest(everywhere=everywhere))
        self._link.act_as("")

    async def delete_account(self, password: str = "") -> None:
        await self._link.ask(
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
        return await self._link.ask(
            self._link.accounts.CreateBotKey, api.CreateBotKeyRequest(label=label)
        )

    async def bot_keys(self) -> list[api.BotKey]:
        return list(
            (await self._link.ask(self._link.accounts.ListBotKeys, api.ListBotKeysRequest())).keys
        )

    async def revoke_bot_key(self, key_id: str) -> None:
        await self._link.ask(self._link.accounts.RevokeBotKey, api.RevokeBotKeyRequest(id=key_id))
