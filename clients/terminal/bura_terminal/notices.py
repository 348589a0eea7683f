"""What staff tell a player, and the announcements."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from rich.text import Text

from bura.v1 import notice_pb2 as api
from bura_client import BuraError, Client
from bura_terminal.drawing import plain

_POLL_SECONDS = 30
_SANCTIONS = {
    api.SANCTION_KIND_WARNING: "warned you",
    api.SANCTION_KIND_CHAT_TIMEOUT: "stopped your chat",
    api.SANCTION_KIND_RENAME: "changed your name to",
    api.SANCTION_KIND_RATED_EXCLUSION: "excluded you from rated play",
    api.SANCTION_KIND_BAN: "banned this account",
}


async def keep_telling(client: Client, show: Callable[[Text], object]) -> None:
    told = set[str]()
    while True:
        with suppress(BuraError):
            news = await client.notices()
            texts = {each.id: _notice_text(each) for each in news.notices}
            texts |= {e.id: e.texts.get("en") or e.texts[min(e.texts)] for e in news.announcements}
            for each in (each for each in texts if texts[each] and each not in told):
                show(Text(plain(texts[each]), "bold yellow"))
            told |= texts.keys()
            for notice in (each for each in news.notices if texts[each.id]):
                await client.dismiss_notice(notice.id)
        await asyncio.sleep(_POLL_SECONDS)


def _notice_text(notice: api.Notice) -> str:
    sanction, kind = notice.sanction, notice.WhichOneof("kind")
    until = f"until {sanction.ends_at.ToDatetime():%Y-%m-%d %H:%M} UTC" * sanction.HasField(
        "ends_at"
    )
    what = " ".join(
        filter(None, (_SANCTIONS.get(sanction.kind, "sanctioned you"), sanction.new_name, until))
    )
    return {
        "sanction": f"Staff have {what}. {sanction.reason}",
        "lifted": "Staff have lifted a sanction on you.",
        "reported_table_id": "Thank you for your report. Staff have acted on it.",
        "refund": f"You lost to a cheat, so you have {notice.refund.points} rating points back.",
    }.get(kind or "", "")
