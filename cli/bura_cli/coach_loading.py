"""Importing the coach lazily, since it is slow, and warning when its kernel must be compiled."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bura_coach.service import CoachService
    from bura_coach.settings import CoachPeers, CoachSettings
    from bura_serving.server import Server


def warn_if_compiling() -> None:
    from bura_coach.engine.warm_up import is_compiled

    if not is_compiled():
        print(
            "Compiling the coach. This happens once, and takes about 30 seconds.", file=sys.stderr
        )


def coach_service(
    settings: "CoachSettings", peers: "CoachPeers", server: "Server", starts_at_once: bool = False
) -> "CoachService":
    from bura_coach.service import CoachService

    warn_if_compiling()
    return CoachService(settings, peers, server, starts_at_once)
