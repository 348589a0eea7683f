"""bura loadtest"""

import re
import ssl
import sys
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from bura_cli.failure import Failure
from bura_cli.files.output_files import check_writable, write_file
from bura_cli.hosting.load_testing import LoadTest, show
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
from bura_loadtest.limit import LimitSearch
from bura_loadtest.meters import REDIS_SCHEMES, Meter
from bura_loadtest.plan import Plan, Target, Transport
from bura_loadtest.report import html_report
from bura_loadtest.thresholds import Thresholds
from bura_rules.levels import Level

_DEFAULT_TABLES = 10
_PEOPLES_PACE_SECONDS = 5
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
        float | None,
        _number(
            "Mean time between a table's moves. Default: 0, for full speed, "
            f"or {_PEOPLES_PACE_SECONDS} with --find-limit or --plan.",
            180,
            "SECONDS",
        ),
    ] = None,
    find_limit: Annotated[
        bool,
        typer.Option("--find-limit", help="Raise the load from --tables until a threshold fails."),
    ] = False,
    max_players: Annotated[
        int, _number("The most that --find-limit tries.", 1_000_000, least=1)
    ] = 20_000,
    plan_for: Annotated[
        int | None,
        typer.Option(
            "--plan",
            min=1,
            max=100_000_000,
            metavar="PLAYERS",
            help="Work out the pods, cores and memory for this many players.",
        ),
    ] = None,
    coaches: Annotated[int, _number("Coach processes, in its own stack.", 64, least=1)] = 1,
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
    max_advice_p99: Annotated[
        float | None, _number("Fail past this wait for advice.", 1e9, "MS")
    ] = None,
    max_errors: Annotated[int | None, _number("Fail past this many errors.", 10**9)] = None,
    max_shed: Annotated[
        int | None, _number("Fail past this much advice not given, and fallback moves.", 10**9)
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
            help="A process's metrics, or a Redis, whose use to report. Repeat it for each.",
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
    if (server or gateway) and coaches > 1:
        raise Failure("--coaches is for its own stack, so it goes without --server or --gateway.")
    if (find_limit or plan_for) and (advice_rate or not tables):
        raise Failure("--find-limit and --plan count players at tables. Leave out --advice-rate.")
    if find_limit and min_rate is not None:
        raise Failure("--min-rate is for one load, and --find-limit tries many.")
    if plan_for and (server or gateway) and not metrics:
        raise Failure("--plan needs to read what the services use. Name each with --metrics.")
    if think is None:
        think = _PEOPLES_PACE_SECONDS if find_limit or plan_for else 0
    house_rules = read_house(variant, house).as_json()
    if rated and (computer or advice or house_rules):
        raise Failure("A rated match has no --computer, --advice or --house.")
    if like_browsers and advice:
        raise Failure("--like-browsers asks for advice as the web table does. Leave out --advice.")
    meters = [_read_meter(each) for each in metrics or ()]
    check_writable(report)
    plan = Plan(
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
        seed=seed,
        house=house_rules,
        transport=transport,
        rated=rated,
        like_browsers=like_browsers,
    )
    target = None
    ca_pem = ca.read_text("utf-8-sig", "replace") if ca else ""
    if gateway:
        url = _read_gateway(gateway, ca_pem, needs_tls=bool(tls or ca))
        target = Target(url, ca_pem=ca_pem, token=token, gateway=url)
    elif server:
        table_servers = [table_server or server]
        target = Target(server, table_servers, coach_server, players_server, tls, ca_pem, token)
    thresholds = Thresholds(max_p99, max_errors, max_shed, max_refused, min_rate, max_advice_p99)
    search = None
    if find_limit:
        thresholds = thresholds.or_what_players_bear()
        search = LimitSearch(plan, thresholds, max_players, shares_machine=not target)
    _run(
        LoadTest(plan, thresholds, target, meters, workers, coaches, search, plan_for),
        report,
        as_json,
    )


def _run(test: LoadTest, report: Path | None, as_json: bool) -> None:
    failures = []
    try:
        run(test.run())
    finally:  # What was measured before a Ctrl-C is still worth having.
        if results := test.results:
            show(figures := test.figures(results), as_json)
            failures = figures["failures"]
            if report:
                name = test.target.server if test.target else "its own stack"
                write_file(report, html_report(results, name, figures))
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
