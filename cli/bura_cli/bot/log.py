"""The bot's log: a line for each event, on standard output."""

from datetime import UTC, datetime

from bura_terminal.drawing import plain


def log(sentence: str) -> None:
    """Others' names and the function's errors stay text, on one line."""
    print(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {plain(' '.join(sentence.split()))}", flush=True)
