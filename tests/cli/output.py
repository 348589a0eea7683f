"""Reading what a command printed."""

import json


def lines_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def one_line(result):
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    return result.stderr
