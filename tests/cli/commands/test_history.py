"""bura history and bura download."""

import asyncio
import json

from bura_cli.session.sign_ins import signed_in
from tests.support.playing import resigned_match
from tests.support.processes import bura


async def test_a_saved_guest_lists_and_downloads_their_matches(
    own_services, settings, guests, tmp_path
):
    async def run(*words):
        given = settings | {"name": "Nino"}
        return await asyncio.to_thread(bura, *words, **given)

    assert "not signed in" in (await run("history")).stderr
    client, other = await guests(own_services, 2)
    async with signed_in(client, tmp_path, settings["server"], "Nino"):
        table = await resigned_match([client, other])

    assert f"{table.id}  lost" in (await run("history", "five-card", "--casual")).stdout
    assert (await run("history", "three-card")).stdout == "Matches: 0.\n"
    assert (await run("download", file := tmp_path / "data.json")).returncode == 0
    assert [m["record"]["table_id"] for m in json.loads(file.read_text())["matches"]] == [table.id]
