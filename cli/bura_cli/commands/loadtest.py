"""bura loadtest"""

import json
import math
import os
import re
import ssl
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from bura_cli.failure import Failure
from bura_cli.files.output_files import check_writable, write_file
from bura_cli.hosting import load_worker
from bura_cli.hosting.separate_stack import separate_stack
from bura_cli.options.choices import JsonOption, LevelOption, VariantName, VariantOption
from bura_cli.options.house_flag import HouseOption, read_house
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    CoachServerOption,
    PlayersServerOption,
    ServerOption,
    TableServerOption,
    TlsOption,
)
from bura_loadtest.cpu import REDIS_SCHEMES, Meter
from bura_loadtest.plan import Plan, Target, Transport
from bura_loadtest.results import Results
from bura_loadtest.runner import CannotLoad, run_load
from bura_loadtest.summary import progress_line, summary_rows
from bura_loadtest.thresholds import Thresholds
from bura_rules.levels import Level
from bura_terminal.drawing import plain

_DEFAULT_TABLES = 10
_TABLES_PER_WORKER = 2000
_SECONDS_PER_PIPED_LINE = 5
_HTTP_SCHEMES = ("http", "https")


def _number(words: str, most: float, metavar: str = "N", least: float = 0) -> Any:
    return typer.Option(min=least, max=most, metavar=metavar, help=words)


def command(
    tables: Annotated[
        int | None, _number(f"Tables at once. Default: {_DEFAULT_TABLES}.", 1_000_000)
    ] = None,
    duration: Annotated[
        float, _number("How long to measure, after the ramp.", 82_800, "SECONDS", 0.1)
    ] = 30,
    variant: VariantOption = VariantName.THREE_CARD,
    house: HouseOption = None,
    transport: Annotated[
        Transport, typer.Option(help="How players connect. All but grpc go through the gateway.")
    ] = Transport.GRPC,
    like_browsers: Annotated[
        bool,
        typer.Option(
            "--like-browsers", help="Ask for what the web table asks for: advice, unless --rated."
        ),
    ] = False,
    rated: Annotated[bool, typer.Option("--rated", help="Search for rated matches.")] = False,
    think: Annotated[
        float, _number("Mean time between a table's moves; 0 for full speed.", 180, "SECONDS")
    ] = 0,
    ramp: Annotated[
        float, _number("Seat the tables over at least this long.", 3600, "SECONDS")
    ] = 0,
    computer: Annotated[float, _number("Of tables, those against the computer.", 1, "SHARE")] = 0,
    level: LevelOption = Level.NORMAL,
    advice: Annotated[float, _number("Of moves, those that ask for advice.", 1, "SHARE")] = 0,
    reconnects: Annotated[
        float, _number("Of moves, those after which the seat reconnects.", 1, "SHARE")
    ] = 0,
    spectators: Annotated[float, _number("At each table, on average.", 500)] = 0,
    advice_rate: Annotated[
        float, _number("Advice calls a second. Without --tables, the coach alone.", 1_000_000)
    ] = 0,
    workers: Annotated[
        int | None, _number("Tester processes. Default: by the tables and the cores.", 256, least=1)
    ] = None,
    players_per_connection: Annotated[
        int, _number("As behind a proxy; 1 for a connection each.", 10_000, least=1)
    ] = 100,
    seed: Annotated[int, typer.Option(metavar="N", help="For the bots' choices.")] = 1,
    max_p99: Annotated[float | None, _number("Fail past this latency.", 1e9, "MS")] = None,
    max_errors: Annotated[int | None, _number("Fail past this many errors.", 10**9)] = None,
    max_shed: Annotated[
        int | None, _number("Fail past this many shed advice calls and fallback moves.", 10**9)
    ] = None,
    max_refused: Annotated[
        int | None, _number("Fail past this many refused tables.", 10**9)
    ] = None,
    min_rate: Annotated[float | None, _number("Fail under this many moves a second.", 1e9)] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report with plots.")
    ] = None,
    as_json: JsonOption = False,
    server: ServerOption = None,
    gateway: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The gateway to use, for websocket and connect."),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SERVICE=URL",
            help="A process's metrics, or a Redis, whose CPU to report. Repeat it for each.",
        ),
    ] = None,
    tls: TlsOption = False,
    ca: CaOption = None,
    table_server: TableServerOption = None,
    coach_server: CoachServerOption = None,
    players_server: PlayersServerOption = None,
    token: Annotated[
        str,
        typer.Option(
            envvar="BURA_LOADTEST_TOKEN",
            help="Lifts the sign-up limit. From bura admin token --role load-tester.",
        ),
    ] = "",
) -> None:
    """With no --server or --gateway, it starts its own stack of separate processes."""
    if tables is None:
        tables = 0 if advice_rate else _DEFAULT_TABLES
    if not tables and not advice_rate:
        raise Failure("There is nothing to do. Give --tables, or --advice-rate.")
    if transport is Transport.GRPC and gateway:
        raise Failure("--gateway goes with --transport websocket or connect.")
    if transport is not Transport.GRPC and server and not gateway:
        raise Failure(f"--transport {transport} needs --gateway URL in place of --server.")
    if not (server or gateway) and (table_server or coach_server or players_server or tls or ca):
        raise Failure(
            "--table-server, --coach-server, --players-server, --tls and --ca go with --server."
        )
    if not (server or gateway) and metrics:
        raise Failure("--metrics goes with --server or --gateway. Its own stack is always read.")
    house_rules = read_house(variant, house).as_json()
    if rated and (computer or advice or house_rules):
        raise Failure("A rated match has no --computer, --advice or --house.")
    if like_browsers and advice:
        raise Failure("--like-browsers asks for advice as the web table does. Leave out --advice.")
    meters = [_read_meter(each) for each in metrics or ()]
    check_writable(report)
    results = Results(
        Plan(
            tables=tables,
            duration=duration,
            variant=variant.value,
            think=think,
            ramp=ramp,
            computer_share=computer,
            level=level.value,
            advice_share=advice,
            reconnect_share=reconnects,
            spectators=spectators,
            advice_rate=advice_rate,
            players_per_connection=players_per_connection,
            workers=workers
            or _default_workers(tables, think, shares_machine=not (server or gateway)),
            seed=seed,
            house=house_rules,
            transport=transport,
            rated=rated,
            like_browsers=like_browsers,
        )
    )
    target = None
    ca_pem = ca.read_text("utf-8-sig", "replace") if ca else ""
    if gateway:
        url = _read_gateway(gateway, ca_pem, needs_tls=bool(tls or ca))
        target = Target(url, ca_pem=ca_pem, token=token, gateway=url)
    elif server:
        table_servers = [table_server or server]
        target = Target(server, table_servers, coach_server, players_server, tls, ca_pem, token)
    thresholds = Thresholds(max_p99, max_errors, max_shed, max_refused, min_rate)
    failures = []
    try:
        run(_load(target, results, meters))
    finally:  # What was measured before a Ctrl-C is still worth having.
        if results.seconds:
            failures = thresholds.broken_by(results.as_json())
            _show(results.as_json(), failures, as_json)
            if report:
                from bura_loadtest.report import html_report  # matplotlib is slow to import.

                name = target.server if target else "its own stack"
                write_file(report, html_report(results, name, failures))
                print(f"The report is in {report}.", file=sys.stderr)
    if failures:
        raise Failure(f"The load test failed: {'; '.join(failures)}.")


def _read_gateway(text: str, ca_pem: str, needs_tls: bool) -> str:
    url = text.removesuffix("/")
    if _scheme_of(url) not in _HTTP_SCHEMES or not re.fullmatch(r"\w+://[\w.:\[\]-]+", url):
        raise Failure("--gateway takes a URL with no path, such as https://bura.example.com.")
    if needs_tls and _scheme_of(url) != "https":
        raise Failure("--tls and --ca need a --gateway that starts with https://.")
    try:
        ssl.create_default_context(cadata=ca_pem or None)
    except (ssl.SSLError, TypeError):
        raise Failure("--ca takes a file of PEM certificates.") from None
    return url.lower()


def _read_meter(text: str) -> Meter:
    service, _, url = text.partition("=")
    is_name = re.fullmatch(r"[\w-]+", service) and service != "all"
    if not is_name or _scheme_of(url) not in (*_HTTP_SCHEMES, *REDIS_SCHEMES):
        raise Failure("--metrics takes SERVICE=URL, such as table=http://10.0.0.5:9090/metrics.")
    return Meter(service, url)


def _scheme_of(url: str) -> str | None:
    """None if it is not a URL."""
    try:
        parts = urlsplit(url)
        return parts.scheme if parts.port != 0 and (parts.hostname or parts.path) else None
    except ValueError:
        return None


def _default_workers(tables: int, think: float, shares_machine: bool) -> int:
    cores = (os.cpu_count() or 1) // (2 if shares_machine else 1)
    return max(1, min(cores, math.ceil(tables / (_TABLES_PER_WORKER if think else 50))))


async def _load(target: Target | None, results: Results, meters: list[Meter]) -> None:
    plan = results.plan
    async with AsyncExitStack() as exits:
        if target is None:
            print("Starting a stack of separate processes.", file=sys.stderr)
            stack = await exits.enter_async_context(
                separate_stack(
                    gateway=plan.transport != Transport.GRPC,
                    ordinary_guests=plan.like_browsers or plan.rated,
                )
            )
            target, meters = stack.target, stack.meters
        try:
            await run_load(
                target, results, load_worker.__name__, lambda: _show_progress(results), meters
            )
        except CannotLoad as error:
            raise Failure(plain(str(error))) from None
        finally:
            print("\r\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)


def _show_progress(results: Results) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{progress_line(results)}", end="", file=sys.stderr, flush=True)
    elif len(results.timeline) % _SECONDS_PER_PIPED_LINE == 0:
        print(progress_line(results), file=sys.stderr)


def _show(figures: dict[str, Any], failures: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures | {"failures": failures}))
    else:
        for name, text in summary_rows(figures):
            print(f"{name:19}{plain(text)}")
    for warning in figures["warnings"]:
        print(f"Warning: {warning}", file=sys.stderr)
