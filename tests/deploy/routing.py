"""What the one address must reach, and what it must not."""

import re
from importlib import import_module

import grpc
import pytest

from bura_serving.auth.tokens import Identity, Role, Tokens
from tests.support.playing import bearer
from tests.support.processes import ROOT


def _a_method_of_each_service(package):
    """A unary one, if it has any."""
    for proto in sorted((ROOT / "proto" / package.replace(".", "/")).glob("*.proto")):
        file = import_module(f"{package}.{proto.stem}_pb2").DESCRIPTOR
        for service in file.services_by_name.values():
            method = min(service.methods, key=lambda each: each.server_streaming)
            yield f"/{service.full_name}/{method.name}"


async def _check_grpc_web(http, path):
    """Only the gateway speaks it, and only the gateway answers a browser's preflight."""
    headers = {"content-type": "application/grpc-web+proto"}
    response = await http.post(path, content=bytes(5), headers=headers)
    assert re.search(rb"grpc-status: ?0", response.content), response
    preflight = {"origin": "https://example.com", "access-control-request-method": "POST"}
    assert "access-control-allow-methods" in (await http.options(path, headers=preflight)).headers


async def check_routes(edge):
    token = Tokens(edge.secrets["BURA_SECRET"]).issue(Identity(Role.SERVICE, "tests"), 600)
    public, internal = (list(_a_method_of_each_service(p)) for p in ("bura.v1", "bura.internal.v1"))
    assert len(public) > len(internal) > 0
    async with edge.channel() as channel, edge.browser() as browser:
        for path in public:
            with pytest.raises(grpc.aio.AioRpcError) as caught:
                await channel.unary_unary(path)(b"\xff", timeout=60)
            # Only a service that has this method gives a reason.
            assert "bura-refusal-bin" in dict(tuple(caught.value.trailing_metadata())), path
        for path in internal:
            with pytest.raises(grpc.aio.AioRpcError, match="405"):
                await channel.unary_unary(path)(b"", metadata=bearer(token), timeout=60)
            assert (await browser.http.post(f"/api{path}", json={})).status_code == 404
        for prefix in ("", "/api"):
            await _check_grpc_web(browser.http, f"{prefix}/bura.v1.MatchmakerService/GetActivity")
        for path in ("/metrics", "/ping", "/dashboard/"):
            assert (await browser.http.get(path)).status_code == 404
        assert "<html" in (await browser.http.get("/")).text
