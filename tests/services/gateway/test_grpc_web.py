"""gRPC-Web, by hand. `tests/examples` plays a match with Google's client."""

import json
from base64 import b64decode, b64encode

import pytest
from google.rpc import status_pb2

from bura.v1 import account_pb2, refusal_pb2
from tests.services.gateway.calling import enveloped

pytestmark = pytest.mark.extended

SIGN_IN = "bura.v1.AccountService/SignInAsGuest"
NINO = enveloped(account_pb2.SignInAsGuestRequest(name="Nino").SerializeToString())
TRAILERS = 0x80


async def post(gateway, path, body, form=""):
    """Returns the messages and the trailers."""
    headers = {"content-type": f"application/grpc-web{form}"}
    response = await gateway.http.post(path, content=body, headers=headers)
    assert response.status_code == 200
    assert response.headers["content-type"].startswith(headers["content-type"])
    body, messages = response.content, []
    if form == "-text":
        body = b"".join(b64decode(body[at : at + 4]) for at in range(0, len(body), 4))
    while body[0] != TRAILERS:
        end = 5 + int.from_bytes(body[1:5])
        messages, body = [*messages, body[5:end]], body[end:]
    return messages, dict(line.split(": ") for line in body[5:].decode().splitlines())


async def test_each_form_is_served_with_or_without_the_prefix(gateway):
    for path, body, form in [
        (f"/api/{SIGN_IN}", NINO, ""),
        (f"/{SIGN_IN}", NINO, "+proto"),
        (f"/{SIGN_IN}", b64encode(NINO), "-text"),
        (f"/api/{SIGN_IN}", b64encode(NINO[:5]) + b64encode(NINO[5:]), "-text"),
    ]:
        (message,), trailers = await post(gateway, path, body, form)
        assert account_pb2.SignInAsGuestResponse.FromString(message).credentials.access_token
        assert trailers == {"grpc-status": "0"}
    (message,), _ = await post(gateway, f"/{SIGN_IN}", enveloped(b'{"name": "Nino"}'), "+json")
    assert json.loads(message)["credentials"]["account"]["name"] == "Nino"


async def test_a_refusal_has_the_trailers_that_it_has_over_grpc(gateway):
    for method in ("GetTable", "WatchTable"):
        messages, trailers = await post(gateway, f"/bura.v1.TableService/{method}", enveloped(b""))
        refusal = refusal_pb2.Refusal.FromString(b64decode(trailers["bura-refusal-bin"]))
        status = status_pb2.Status.FromString(b64decode(trailers["grpc-status-details-bin"] + "=="))
        assert (messages, trailers["grpc-status"], refusal.reason) == ([], "16", "TOKEN_MISSING")
        assert (status.code, status.message) == (16, refusal.message)


async def test_bad_base64_is_refused(gateway):
    for body in (b"not base64!", b"AAAAA", b"AA==" * 1000):
        messages, trailers = await post(gateway, f"/{SIGN_IN}", body, "-text")
        assert (messages, trailers["grpc-status"]) == ([], "3")
        assert "base64" in trailers["grpc-message"]


async def test_admin_calls_are_only_for_staff_at_the_root_too(gateway):
    headers = {"content-type": "application/grpc-web"}
    response = await gateway.http.post(
        "/bura.v1.AdminService/SetBan", headers=headers, content=bytes(5)
    )
    assert b"SignInAsStaff" in response.content + str(response.headers).encode()
