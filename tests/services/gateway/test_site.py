"""A site folder, as the gateway serves it to what runs no script."""

import io
import re

import pytest
from PIL import Image

from tests.support.processes import bura

pytestmark = pytest.mark.extended


async def test_previews_and_pages_need_no_script(start_gateway, tmp_path):
    (folder := tmp_path / "site").mkdir()
    (folder / "site.toml").write_text("name = '\"Vera\" <club> \\1'\nlanguage = 'ka'")
    (folder / "rules.en.md").write_text("# Club rules")
    (folder / "rules.ru.md").write_text("# Правила клуба")
    Image.new("RGB", (90, 30), "red").save(folder / "logo.png")
    http = (await start_gateway(site_dir=folder)).http

    page = await http.get("/", headers={"host": "vera.example", "x-forwarded-proto": "https"})
    tags = dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page.text))
    assert tags["title"] == "&#34;Vera&#34; &lt;club&gt; \\1"
    assert f"<title>{tags['title']}</title>" in page.text
    assert '<html lang="ka">' in page.text
    picture = await http.get(tags["image"].removeprefix("https://vera.example"))
    icon = Image.open(io.BytesIO(picture.content))
    assert (icon.format, icon.size, icon.getpixel((256, 256))) == ("PNG", (512, 512), (255, 0, 0))

    for path, asked, title in [
        ("/rules", "de, ru-RU;q=0.8", "Правила клуба"),
        ("/rules?language=en", "ru", "Club rules"),
        ("/rules?language=ka", "ru", "Club rules"),
    ]:
        rules = await http.get(path, headers={"accept-language": asked})
        assert f"<h1>{title}</h1>" in rules.text
        assert rules.headers["content-security-policy"] == page.headers["content-security-policy"]
    for path in ("/terms", "/site.toml", "/logo.png", "/rules.en.md"):
        assert (await http.get(path)).status_code == 404


@pytest.mark.parametrize("service", ["gateway", "coach"])
def test_a_faulty_folder_stops_the_start(tmp_path, service):
    (tmp_path / "words.en.json").write_text('{\n"pages.menu": "{"}')
    result = bura("serve", service, port=0, site_dir=tmp_path, secret="x" * 32)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "words.en.json:2: pages.menu does not parse" in result.stderr
