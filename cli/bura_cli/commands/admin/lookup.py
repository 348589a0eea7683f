"""Looking a player up."""

import json
from collections.abc import AsyncIterator, Sequence
from typing import Annotated, NamedTuple, TypeVar

import typer

from bura.v1 import account_pb2, admin_pb2, archive_pb2, moderation_pb2, notice_pb2, standings_pb2
from bura_cli.commands.admin.audit import audit_line
from bura_cli.commands.admin.operation import operation
from bura_cli.commands.admin.players import Account
from bura_cli.commands.admin.reports import report_text
from bura_cli.commands.admin.sanctions import sanction_line
from bura_cli.failure import Failure
from bura_cli.files.match_output import match_line, minute_text
from bura_cli.files.message_output import dict_of, print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin
from bura_client.notation import variant_text
from bura_terminal.narration import listing_text

T = TypeVar("T")

_MAX_DETAILED = 5


class _History(NamedTuple):
    matches: list[standings_pb2.FinishedMatch]
    reports: list[admin_pb2.Report]
    operator_actions: list[archive_pb2.AuditEntry]
    sanctions: Sequence[notice_pb2.Sanction]
    companions: Sequence[moderation_pb2.Companion]
    links: Sequence[moderation_pb2.AccountLink]


@operation
async def player(
    admin: Admin,
    account: Account,
    matches: Annotated[int, typer.Option(min=0, help="How many of its latest; 0 for all.")] = 10,
    as_json: JsonOption = False,
) -> None:
    """Find accounts by id or name, guests included, with their matches, reports and bans."""
    count = 0
    async for found in admin.players(account):
        count += 1
        if count > _MAX_DETAILED and not as_json:
            print_message(found, False, _heading(found))
            continue
        account_id = found.account.id
        conduct = await admin.inspect_player(account_id)
        history = _History(
            await _first(matches, admin.matches(account_id)),
            await _first(0, admin.reports(account_id)),
            await _first(0, admin.audit_log(account_id)),
            conduct.sanctions,
            conduct.companions,
            conduct.links,
        )
        if as_json:
            lists = {name: list(map(dict_of, each)) for name, each in history._asdict().items()}
            print(json.dumps(dict_of(found) | lists))
        else:
            print_message(found, False, _description(found, history))
    if not count:
        raise Failure("No account has that id or name.")
    if not as_json:
        print(f"Accounts: {count}." + " Give an id to see one in full." * (count > _MAX_DETAILED))


async def _first(count: int, items: AsyncIterator[T]) -> list[T]:
    """0 for all."""
    found = []
    async for item in items:
        found.append(item)
        if len(found) == count:
            break
    return found


def _heading(found: admin_pb2.PlayerDetails) -> str:
    account = found.account
    kind = account_pb2.AccountKind.Name(account.kind).removeprefix("ACCOUNT_KIND_").lower()
    state = f"{kind}{', BANNED' * found.banned}, last used {minute_text(found.used_at)}"
    return f"{account.id}  {account.name}  ({state})"


def _description(found: admin_pb2.PlayerDetails, history: _History) -> str:
    lines = [_heading(found), f"  Made {minute_text(found.created_at)}."]
    if found.HasField("expires_at"):
        lines[-1] += f" Expires {minute_text(found.expires_at)}, unless it is used."
    if found.banned:
        lines.append(f"  Banned: {found.ban_reason or 'no reason was given.'}")
    sections = {
        "Standings": [
            f"{variant_text(each.variant)}: won {each.won} of {each.played}"
            + f", rated {each.rating}" * bool(each.rated_played)
            for each in found.standings
            if each.played
        ],
        "Live tables": [listing_text(each.table) for each in found.live_tables],
        "Latest matches": [match_line(each, found.account.id) for each in history.matches],
        "Reports, by it or about it": list(map(report_text, history.reports)),
        "Sanctions": list(map(sanction_line, history.sanctions)),
        "Often met": [
            f"{e.account.name} ({e.account.id}): {e.as_partner} as partner, "
            f"beaten in {e.beaten} of {e.as_opponent}"
            for e in history.companions
        ],
        "Hints of other accounts, which prove nothing": [
            f"{e.account.name} ({e.account.id}){', BANNED' * e.banned}: a "
            f"{'device' if e.kind == moderation_pb2.LINK_KIND_DEVICE else 'network'} "
            f"that {e.shared_by} share"
            for e in history.links
        ],
        "Bans and other actions": list(map(audit_line, history.operator_actions)),
    }
    for title, entries in sections.items():
        lines.append(f"  {title}:{' none' * (not entries)}")
        lines += [f"    {line}" for entry in entries for line in entry.split("\n")]
    return "\n".join([*lines, ""])
