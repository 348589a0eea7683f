"""`bura` without the second of CPU that a process costs, for commands that reach no server."""

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from bura_cli.main import main
from tests.support.processes import clean_environment


def bura_in_this_process(*arguments):
    """As `bura`, but an exception that would have printed a traceback is raised."""
    words, out, err, status = ["bura", *map(str, arguments)], io.StringIO(), io.StringIO(), 0
    with (
        patch.object(sys, "argv", words),
        patch.dict(os.environ, clean_environment(), clear=True),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    if isinstance(status, str):  # As the interpreter treats it.
        print(status, file=err)
        status = 1
    return CompletedProcess(words, status, out.getvalue(), err.getvalue())
