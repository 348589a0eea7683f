"""For each public RPC, its costliest allowed requests, on a service with plenty of data."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from benchmarks.worst_cpu.cases import accounts, coach, lobby, operators, tables, tournaments
from benchmarks.worst_cpu.cases.case import Case
from benchmarks.worst_cpu.rpcs import PUBLIC_METHODS

CASES = [
    case
    for module in (accounts, lobby, tournaments, tables, coach, operators)
    for case in module.cases.added
]


def without_a_case(cases: list[Case], methods: Iterable[Any] = PUBLIC_METHODS) -> list[str]:
    """The full names of the RPCs that are left out."""
    covered = {case.method for case in cases}
    return [method.full_name for method in methods if method.name not in covered]


def chosen(names: list[str], among: list[Case]) -> list[Case]:
    """By a case's name or its RPC's, with * as a wildcard. No names means all."""
    if missing := without_a_case(CASES):
        raise SystemExit(f"Add a case to benchmarks/worst_cpu/cases for {', '.join(missing)}.")

    def called(name: str) -> list[Case]:
        return [case for case in among if fnmatchcase(case.name, name) or case.method == name]

    if unknown := [name for name in names if not called(name)]:
        listed = " ".join(case.name for case in among)
        raise SystemExit(f"No case is called {', '.join(unknown)}. These are: {listed}")
    return [case for case in among if not names or any(case in called(name) for name in names)]
