"""Which sites may show the table in a frame."""

import pytest
from pydantic import ValidationError

from bura_gateway.settings import GatewaySettings

pytestmark = pytest.mark.extended


async def ancestors_of(gateway, path, **headers):
    policies = (await gateway.http.get(path, headers=headers)).headers.get_list(
        "content-security-policy"
    )
    (policy,) = [each for each in policies if "frame-ancestors" in each]
    return policy.removeprefix("frame-ancestors ")


async def test_nobody_may_by_default(gateway):
    for path in ("/", "/index.html", "/console", "/nothing"):
        assert await ancestors_of(gateway, path) == "'none'"
    assert (await gateway.http.get("/frame-ancestors.json")).json() == []


async def test_listed_sites_may_frame_the_table_but_never_the_console(start_gateway):
    gateway = await start_gateway(frame_ancestors="HTTPS://Example.com:443/, http://localhost:8000")
    listed = ["http://localhost:8000", "https://example.com"]
    assert (await gateway.http.get("/frame-ancestors.json")).json() == listed
    cached = {"if-none-match": (await gateway.http.get("/")).headers["etag"]}
    for headers in ({}, cached):
        assert await ancestors_of(gateway, "/", **headers) == " ".join(listed)
    for path in ("/console", "/console?x", "/%63onsole", "/console.html"):
        assert await ancestors_of(gateway, path) == "'none'"


@pytest.mark.parametrize(
    "given",
    [
        *("*", "https:", "https://*.example.com", "example.com", "https://example.com/games"),
        "https://example.com;script-src",
        pytest.param(",".join(f"https://{n}.example.com" for n in range(21)), id="too many"),
    ],
)
def test_only_a_few_exact_origins_can_be_listed(given):
    with pytest.raises(ValidationError, match=r"not an origin|at most 20"):
        GatewaySettings(frame_ancestors=given)
