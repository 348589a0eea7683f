"""The cookie that keeps the web table's sign-in. A browser's side is in clients/web/tests."""

import pytest

pytestmark = pytest.mark.extended

PATH, VALUE = "/api/cookie/sign-in", "%7B%22refreshToken%22%3A%22a.b.c%22%7D"
SITE = {"origin": "https://bura.example", "sec-fetch-site": "same-origin"}


async def send(gateway, method, page=SITE, cookies=(), value=VALUE):
    gateway.http.cookies.clear()
    headers = {"authorization": f"Bearer {value}", "cookie": "; ".join(cookies)}
    return await gateway.http.request(method, PATH, headers=headers | page)


def cookies_of(response):
    """Each one's attributes, by its name and value."""
    written = [each.split("; ") for each in response.headers.get_list("set-cookie")]
    return {cookie: set(attributes) for cookie, *attributes in written}


async def test_it_is_kept_from_script_and_from_clear_text_and_is_deleted(gateway):
    (sign_in, hidden), (receipt, shown) = cookies_of(await send(gateway, "PUT")).items()
    shared = {"Max-Age=34560000", "SameSite=Lax", "Secure"}
    assert (sign_in, hidden) == (f"__Secure-bura-sign-in={VALUE}", shared | {"HttpOnly"})
    assert (receipt.partition("=")[0], shown) == ("__Host-bura-receipt", shared | {"Path=/"})
    assert VALUE not in receipt
    read = await send(gateway, "POST", cookies=[sign_in, receipt])
    assert (read.text, read.headers["cache-control"]) == (VALUE, "no-store")
    deleted = cookies_of(await send(gateway, "DELETE"))
    assert list(deleted) == ["__Secure-bura-sign-in=", "__Host-bura-receipt="]
    assert all("Max-Age=0" in attributes for attributes in deleted.values())


async def test_it_counts_only_with_its_own_receipt_and_at_its_own_port(gateway):
    sign_in, receipt = cookies_of(await send(gateway, "PUT"))
    planted = "__Secure-bura-sign-in=another"
    for cookies, expected in (
        ([sign_in], ""),
        ([planted, receipt], ""),
        ([planted, sign_in, planted, receipt], VALUE),
    ):
        assert (await send(gateway, "POST", cookies=cookies)).text == expected
    other_port = SITE | {"origin": "https://bura.example:8443"}
    assert (await send(gateway, "POST", other_port, [sign_in, receipt])).text == ""


async def test_a_page_without_tls_is_known_by_its_host(gateway):
    page = {"origin": f"http://{gateway.process.address}"}
    cookies = cookies_of(await send(gateway, "PUT", page))
    assert not any("Secure" in attributes for attributes in cookies.values())
    assert (await send(gateway, "POST", page, cookies)).text == VALUE


async def test_no_other_origin_can_use_it_though_all_may_call_the_api(start_gateway):
    gateway = await start_gateway(allowed_origins="*")
    cookies = cookies_of(await send(gateway, "PUT"))
    for page in (
        {},
        {"origin": "null"},
        {"origin": "https://bura.example"},
        *(SITE | {"sec-fetch-site": site} for site in ("same-site", "cross-site", "none")),
    ):
        for method in ("PUT", "POST", "DELETE"):
            response = await send(gateway, method, page, cookies)
            assert (response.status_code, cookies_of(response)) == (403, {})
            assert "access-control-allow-origin" not in response.headers
    assert VALUE not in (await send(gateway, "GET", cookies=cookies)).text


@pytest.mark.parametrize(
    "value", ["a; Domain=example", "a b", "a" * 2049], ids=["attribute", "space", "length"]
)
async def test_a_value_that_no_cookie_can_hold_is_refused(gateway, value):
    response = await send(gateway, "PUT", value=value)
    assert (response.status_code, cookies_of(response)) == (400, {})
