"""Announcements, and the words that are not allowed."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from bura.v1.notice_pb2 import Announcement
from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.failure import Failure
from bura_cli.files.match_output import minute_text
from bura_cli.files.message_output import print_message
from bura_cli.options import times
from bura_cli.options.choices import JsonOption
from bura_client import Admin

_BY_LANGUAGE = re.compile("([A-Za-z]{2,3}(?:-[A-Za-z0-9]+)?)=(.*)", re.S)


@operation
async def announce(
    admin: Admin,
    texts: Annotated[
        list[str], typer.Argument(metavar="[LANG=]TEXT...", help="Without LANG=, it is English.")
    ],
    start: Annotated[
        str,
        typer.Option(
            metavar="TIME", help="A time, in UTC unless it says, or a wait. Default: now."
        ),
    ] = "",
    length: Annotated[
        int,
        typer.Option(
            "--for", parser=times.parse_seconds, metavar="SPAN", help="How long it is shown."
        ),
    ] = "1d",  # type: ignore[assignment]
    as_json: JsonOption = False,
) -> None:
    """Show a text to everyone for a time, at tables too. Matches go on."""
    pairs = [(m[1].lower(), m[2]) if (m := _BY_LANGUAGE.fullmatch(e)) else ("en", e) for e in texts]
    if len(by_language := dict(pairs)) < len(pairs):
        raise Failure('Give one text for each language, in quotes: "Down at 23:00" "ka=…".')
    starts = times.parse_start(start, UTC) if start else datetime.now(UTC)
    made = await admin.announce(by_language, starts + timedelta(seconds=length), starts)
    print_message(made, as_json, _text(made))


@operation
async def announcements(admin: Admin, as_json: JsonOption = False) -> None:
    """List the announcements that are shown now or later."""
    for each in (found := await admin.announcements()):
        print_message(each, as_json, _text(each))
    if not as_json:
        print(f"Announcements: {len(found)}.")


@operation
async def unannounce(
    admin: Admin,
    announcement: Annotated[str, typer.Argument(metavar="ID")],
    reason: ReasonOption = "",
) -> None:
    """Take an announcement down."""
    if not await admin.delete_announcement(announcement.strip().lower(), reason):
        raise Failure("There is no such announcement.")
    print("The announcement is taken down.")


@operation
async def block_words(
    admin: Admin,
    file: Annotated[
        Path, typer.Argument(help="In UTF-8, a word on each line. # starts a comment.")
    ],
    reason: ReasonOption = "",
) -> None:
    """Replace the words that names, chat and players' tournaments may not have."""
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise Failure(f"{file} is not UTF-8. Save it as that.") from None
    words = filter(None, (line.partition("#")[0].strip() for line in lines))
    print(f"Blocked words: {await admin.set_blocked_words(words, reason)}.")


@operation
async def blocked_words(admin: Admin) -> None:
    """Print the blocked words, as block-words reads them."""
    for word in await admin.blocked_words():
        print(word)


def _text(each: Announcement) -> str:
    heading = f"{each.id}  from {minute_text(each.starts_at)} until {minute_text(each.ends_at)}"
    return "\n".join([heading, *(f"  {code}: {each.texts[code]}" for code in sorted(each.texts))])
