"""Commands, flags and variables that have moved. Ignoring one would leave a host guessing."""

from collections.abc import Mapping, Sequence

from bura_cli.failure import Failure

_VARIABLES = {
    "BURA_ARCHIVE_ADDRESS": "BURA_PLAYERS_ADDRESS",
    "BURA_ARCHIVE_SERVER": "BURA_PLAYERS_SERVER",
}
_FLAGS = {"--archive-address": "--players-address", "--archive-server": "--players-server"}
# As variables these are harmless, since a host may give every service the same environment.
_PLAYERS_FLAGS = (
    "--token-seconds",
    "--guest-days",
    "--sign-ups-per-hour",
    "--oidc-providers",
    "--record-days",
)
_REPLACED = "The players service has taken the archive's place"


def refuse_moved(arguments: Sequence[str], environment: Mapping[str, str]) -> None:
    command, flags = " ".join(arguments[:2]), [word.partition("=")[0] for word in arguments]
    if command == "serve archive":
        raise Failure(f"{_REPLACED}: run bura serve players, on the same database.")
    for old, new in (_VARIABLES | _FLAGS).items():
        if old in flags or environment.get(old):
            raise Failure(f"{_REPLACED}: use {new} instead of {old}.")
    for flag in _PLAYERS_FLAGS:
        if flag in flags and command in ("serve matchmaker", "serve table"):
            raise Failure(f"{flag} has moved: give it to bura serve players.")
