from benchmarks.worst_cpu.cases import CASES, without_a_case
from benchmarks.worst_cpu.rpcs import PUBLIC_METHODS


def test_every_public_rpc_has_a_case_in_the_benchmark_of_calls():
    """Add one in benchmarks/worst_cpu/cases."""
    assert without_a_case(CASES) == []


def test_an_rpc_that_loses_its_case_is_named():
    others = [case for case in CASES if case.method != "Resign"]
    assert "bura.v1.TableService.Resign" in without_a_case(others)


def test_each_case_names_one_rpc():
    names = [method.name for method in PUBLIC_METHODS]
    assert [case.name for case in CASES if names.count(case.method) != 1] == []
