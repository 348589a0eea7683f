"""A load test's figures, in words."""

from typing import Any

from bura_client import house_text
from bura_loadtest.results import Results

_OVERLOAD_COUNTS = {
    "tables_refused": "refused",
    "advice_shed": "shed",
    "advice_unavailable": "unanswered",
    "fallback_moves": "fallbacks",
}


def progress_line(results: Results) -> str:
    second, plan = results.timeline[-1], results.plan
    stage = f"{results.seconds:.0f} of {plan.duration:g} s" if second.is_measured else "ramp"
    parts = [f"{second.tables_playing:,} of {plan.tables:,} tables"] if plan.tables else []
    for count, wait in (("moves", "move"), ("advice", "advice")):
        if wait in second.p99_ms:
            parts.append(
                f"{second.rates.get(count, 0):,.0f} {count}/s, p99 {second.p99_ms[wait]:,.1f} ms"
            )
    parts += [
        f"{n:,} {words}" for name, words in _OVERLOAD_COUNTS.items() if (n := results.counts[name])
    ]
    return f"{stage}: {'; '.join([*parts, f'{results.errors.total():,} errors'])}"


def summary_rows(figures: dict[str, Any]) -> list[tuple[str, str]]:
    def spread(key: str) -> str:
        return (
            ", ".join(f"{name} {figures[key][name]:,.1f}" for name in ("p50", "p99", "max")) + " ms"
        )

    def words(template: str) -> str:
        return template.format_map(figures)

    def by_service(key: str, unit: str, digits: int) -> str:
        return ", ".join(f"{name} {used:,.{digits}f}{unit}" for name, used in figures[key].items())

    players = "{players:,.0f} by {transport}" + ", like browsers" * figures["like_browsers"]
    reasons = "".join(f", {count:,} {why}" for why, count in figures["errors_by_reason"].items())
    has_tables = figures["tables"]
    has_advice = any(figures[f"advice{end}"] for end in ("", "_shed", "_unavailable", "_abandoned"))
    rows = [
        ("Tables", words("{tables_playing:,} playing of {tables:,}, {variant}"), has_tables),
        ("Players", words(players + ", rated" * figures["rated"]), has_tables),
        ("House rules", house_text(figures["house"]), figures["house"]),
        ("Moves", words("{moves:,} in {seconds:g} s, {moves_per_second:,} a second"), has_tables),
        ("Move to next seat", spread("latency_ms"), has_tables),
        ("Matches finished", words("{matches_finished:,}"), has_tables),
        ("Search to seat", spread("seating_ms"), has_tables),
        ("Tables refused", words("{tables_refused:,}"), figures["tables_refused"]),
        (
            "Computer's moves",
            words("{computer_moves:,}, with {fallback_moves:,} fallbacks"),
            figures["computer_moves"],
        ),
        (
            "Advice",
            words("{advice:,}, {advice_per_second:,} a second, and {advice_shed:,} shed"),
            has_advice,
        ),
        ("Advice unavailable", words("{advice_unavailable:,}"), figures["advice_unavailable"]),
        ("Advice abandoned", words("{advice_abandoned:,}"), figures["advice_abandoned"]),
        ("Wait for advice", spread("advice_latency_ms"), has_advice),
        ("Reconnections", words("{reconnections:,}"), figures["reconnections"]),
        ("Spectators' views", words("{spectator_views:,}"), figures["spectator_views"]),
        ("Errors", words("{errors:,}") + reasons, True),
        ("CPU, in cores", by_service("cpu_cores", "", 2), figures["cpu_cores"]),
        ("CPU a move", by_service("cpu_us_per_move", " µs", 0), figures["cpu_us_per_move"]),
        (
            "CPU a player-hour",
            by_service("cpu_seconds_per_player_hour", " s", 2),
            figures["cpu_seconds_per_player_hour"],
        ),
        ("Memory", by_service("memory_mb", " MB", 0), figures["memory_mb"]),
        ("Tester", words("busiest worker at {tester_busy:.0%} of a core"), True),
    ]
    return [(name, text) for name, text, is_shown in rows if is_shown]


def limit_sentence(figures: dict[str, Any]) -> str:
    players, because = figures["limit_players"], figures["limited_because"]
    if not figures["limited_by"]:
        return f"It held {players:,} players, and no limit was found: {because}."
    held = f"It holds {players:,} players" if players else "It held none of the loads tried"
    return f"{held}. The limit is the {figures['limited_by']}: {because}."


def curve_table(curve: list[dict[str, Any]]) -> list[list[str]]:
    """Its first row is the heading."""
    rows = [["Players", "Move p50, ms", "Move p99, ms", "Advice p99, ms", "Outcome"]]
    for step in curve:
        waits = (
            step["latency_ms"]["p50"],
            step["latency_ms"]["p99"],
            step["advice_latency_ms"]["p99"],
        )
        cells = [f"{wait:,.1f}" if wait else "" for wait in waits]
        rows.append([f"{step['players']:,}", *cells, "; ".join(step["failures"]) or "held"])
    return rows


def plan_table(plan: dict[str, Any]) -> list[list[str]]:
    """Its first row is the heading."""
    rows = [["Service", "Pods", "Cores to buy", "Cores in use", "Memory, MB"]]
    for name, size in {**plan["services"], "all": plan["all"]}.items():
        cores = f"{size['cores']:g}", f"{size['busy_cores']:.2f}"
        rows.append([name, f"{size['pods']:,}", *cores, f"{size['memory_mb']:,}"])
    return rows
