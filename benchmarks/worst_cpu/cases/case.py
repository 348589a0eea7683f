"""What a case is."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, NamedTuple

from benchmarks.worst_cpu.rpcs import Request, by
from benchmarks.worst_cpu.scene import Scene
from benchmarks.worst_cpu.transports import Send

PAGE: dict[str, Any] = {"page_size": 100}
FOUR_SEATS = {"variant": "VARIANT_TWO_VS_TWO", "target": 21, "molodka": True}

Step = Callable[[Send], Awaitable[object]]
"""The case's call, with any that undo it, so that it can be made again."""
Prepare = Callable[[Scene], Awaitable[Request | list[Request] | Step]]


class Case(NamedTuple):
    name: str
    """Its RPC, and after a colon what sets it apart from the RPC's other cases."""
    prepare: Prepare
    outcome: Literal["served", "refused", "cut off"] = "served"
    """A call that would take minutes is cut off."""
    is_for_hosts: bool = False
    """Whether it needs a token that no account can get."""
    is_grpc_only: bool = False

    @property
    def method(self) -> str:
        return self.name.partition(":")[0]

    async def step(self, scene: Scene) -> Step:
        prepared = await self.prepare(scene)
        await scene.begin_case()
        if callable(prepared):
            return prepared
        requests = prepared if isinstance(prepared, list) else [prepared]

        async def send_each(send: Send) -> None:
            for request in requests:
                await send(request)

        return send_each


class Cases:
    def __init__(self, **shared: Any) -> None:
        self.added: list[Case] = []
        self._shared = shared

    def __call__(self, *names: str, **options: Any) -> Callable[[Prepare], Prepare]:
        """A decorator. Several names share a step that makes the calls of each."""

        def add(prepare: Prepare) -> Prepare:
            self.added += [Case(name, prepare, **self._shared | options) for name in names]
            return prepare

        return add

    def plain(
        self, name: str, needs: Callable[[Scene], Awaitable[object]] | None = None, **fields: Any
    ) -> None:
        """A request that is the same for any account, once what it `needs` is there."""

        @self(name)
        async def prepare(scene: Scene) -> Request:
            if needs:
                await needs(scene)
            return by(await scene.account(), name.partition(":")[0], **fields)
