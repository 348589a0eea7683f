"""The gateway's pages, headers, limits and life."""

import asyncio
import re
import signal
import socket
import ssl

import httpx
import pytest
import trustme

from tests.services.gateway.calling import detail
from tests.support.processes import bura
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

FIRST_LOAD_BUDGET = 200_000
ACTIVITY = "/api/bura.v1.MatchmakerService/GetActivity"


async def test_the_first_load_is_small_strict_and_cached(gateway):
    page = await gateway.http.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert page.headers["cache-control"] == "no-cache"
    paths = re.findall(r'(?:src|href)="\.(/[^"]+)"', page.text)
    assert {path.rpartition(".")[2] for path in paths} == {"js", "css", "svg", "png", "webmanifest"}
    files = [await gateway.http.get(path) for path in paths]
    words = [
        await gateway.http.get(path) for path in re.findall(r"assets/words-[\w-]+\.json", page.text)
    ]
    assert len(words) == 2  # A visitor fetches at most one of them, since English is in the script.
    files.append(max(words, key=lambda file: file.num_bytes_downloaded))
    styles = next(file.text for file in files if file.url.path.endswith(".css"))
    images = set(re.findall(r"url\(\./([^)]+)\)", styles))
    files += [await gateway.http.get(f"/assets/{name}") for name in images]
    assert {file.status_code for file in files} == {200}
    size = sum(file.num_bytes_downloaded for file in [page, *files])
    print(f"First load: {size / 1000:.0f} KB")
    assert size < FIRST_LOAD_BUDGET
    assert all("immutable" in f.headers["cache-control"] for f in files if "assets" in f.url.path)

    again = await gateway.http.get("/", headers={"if-none-match": page.headers["etag"]})
    assert again.status_code == 304
    plain = await gateway.http.get("/", headers={"accept-encoding": "gzip;q=0, identity"})
    assert ("content-encoding" in plain.headers, plain.text) == (False, page.text)
    assert (await gateway.http.head("/")).status_code == 200
    for path in ("/nothing", "/assets/", "/%2e%2e/app.py"):
        assert (await gateway.http.get(path)).status_code == 404


async def test_only_allowed_origins_may_call_from_a_page(start_gateway):
    gateway = await start_gateway(allowed_origins="HTTPS://Friend.example:443/, http://a.test:3000")
    for origin, is_allowed in [
        ("https://friend.example", True),
        ("http://a.test:3000", True),
        ("http://a.test", False),
        ("https://friend.example.test", False),
    ]:
        preflight = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization, content-type, x-grpc-web",
        }
        asked = await gateway.http.options(ACTIVITY, headers=preflight)
        called = await gateway.http.post(ACTIVITY, json={}, headers={"origin": origin})
        assert asked.status_code == (200 if is_allowed else 400)
        for response in (asked, called):
            allowed = response.headers.get("access-control-allow-origin")
            assert allowed == (origin if is_allowed else None)


async def test_a_draining_gateway_hands_its_streams_to_another(start_gateway):
    leaving, staying = await asyncio.gather(start_gateway(drain_delay=3), start_gateway())
    table_id = await leaving.open_table()
    staying.http.headers = leaving.http.headers
    stream = leaving.watch(tableId=table_id)
    while not (view := await anext(stream)).get("legalMoves"):
        pass

    async def is_unready():
        return (await leaving.http.get("/readyz")).status_code == 503

    leaving.process.popen.send_signal(signal.SIGTERM)
    await eventually(is_unready)
    assert (await leaving.http.get("/healthz")).status_code == 200
    (last,) = [each async for each in stream]
    assert detail(last["end"]["error"]).reason == "DRAINING"
    await eventually(lambda: not leaving.process.is_running)
    assert leaving.process.popen.returncode == 0

    await staying.move(table_id, view)
    resumed = staying.watch(tableId=table_id, resumeFrom=view["position"])
    assert (await anext(resumed))["position"]["version"] == view["position"]["version"] + 1
    await resumed.aclose()


async def test_connections_are_limited_and_slow_clients_are_cut_off(start_gateway):
    gateway = await start_gateway(http_connections=3)
    unfinished = [
        b"",
        b"GET / HTTP/1.1\r\nhost: x\r\n",
        f"POST {ACTIVITY} HTTP/1.1\r\nhost: x\r\ncontent-type: application/json\r\n"
        "content-length: 2\r\n\r\n{".encode(),
    ]
    slow_clients = [
        await asyncio.open_connection("127.0.0.1", gateway.process.port) for _ in unfinished
    ]
    for (_, writer), start in zip(slow_clients, unfinished, strict=True):
        writer.write(start)
    assert (await gateway.http.get("/")).status_code == 503
    for reader, writer in slow_clients:
        assert await reader.read() == b""
        writer.close()
    assert (await gateway.http.get("/")).status_code == 200


async def test_it_serves_tls_and_takes_up_a_renewed_certificate(start_gateway, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"

    def issue():
        authority, trust = trustme.CA(), ssl.create_default_context()
        issued = authority.issue_cert("127.0.0.1")
        issued.cert_chain_pems[0].write_to_path(certificate)
        issued.private_key_pem.write_to_path(key)
        authority.configure_trust(trust)
        return trust

    async def status(trust):
        async with httpx.AsyncClient(verify=trust, trust_env=False) as http:
            return (await http.post(f"{gateway.http.base_url}{ACTIVITY}", json={})).status_code

    first = issue()
    gateway = await start_gateway(tls_cert=certificate, tls_key=key)
    assert await status(first) == 200
    assert await status(issue()) == 200


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"allowed_origins": "example.com"}, "'example.com' is not an origin"),
        ({"allowed_origins": "https://example.com/play"}, "no path"),
        ({"tls_cert": __file__}, "both BURA_TLS_CERT and BURA_TLS_KEY"),
        ({"tls_cert": __file__, "tls_key": __file__}, "not a PEM certificate"),
        ({"port": "{taken}"}, "is in use. Choose another with --port"),
    ],
)
def test_bad_settings_are_one_line(settings, words):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        given = {
            name: value.format(taken=taken.getsockname()[1]) for name, value in settings.items()
        }
        result = bura("serve", "gateway", **{"port": 0} | given)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert words in result.stderr
