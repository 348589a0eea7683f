"""The providers in the settings."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from bura.v1 import account_pb2
from bura_players.oidc.settings import ProviderSettings
from bura_serving.refusals import Reason, Refused

if TYPE_CHECKING:
    from bura_players.oidc.provider import Provider


class Providers:
    def __init__(self, settings: Sequence[ProviderSettings]) -> None:
        self.listed = [account_pb2.Provider(id=each.id, name=each.name) for each in settings]
        self._by_id: dict[str, Provider] = {}
        self._exits = AsyncExitStack()
        if settings:  # These are slow to import, and most hosts have no provider.
            import httpx

            from bura_players.oidc import provider

            http = httpx.AsyncClient(headers={"user-agent": "Bura"}, timeout=None)
            self._exits.push_async_callback(http.aclose)
            self._by_id = {each.id: provider.Provider(each, http) for each in settings}

    def __getitem__(self, provider_id: str) -> "Provider":
        if provider_id not in self._by_id:
            raise Refused(Reason.PROVIDER_NOT_FOUND, "This service has no such sign-in provider.")
        return self._by_id[provider_id]

    async def close(self) -> None:
        await self._exits.aclose()
