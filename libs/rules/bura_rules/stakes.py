"""The raise ladder."""

from typing import NamedTuple

from bura_notation import CALL_NAMES

TOP_STAKE = max(CALL_NAMES)


class Stakes(NamedTuple):
    stake: int = 1
    """The last accepted stake."""
    caller: int | None = None
    """The side that made the latest call."""
    unanswered: bool = False

    @property
    def called(self) -> int:
        """The highest stake named so far, accepted or not."""
        return self.stake + self.unanswered

    def open_to(self, side: int) -> bool:
        # Ruling: raising is allowed at any score.
        return side != self.caller and self.called < TOP_STAKE

    def raised_by(self, side: int) -> "Stakes":
        """A raise in answer to a call accepts that call."""
        return Stakes(self.called, side, unanswered=True)

    def accepted(self) -> "Stakes":
        return Stakes(self.called, self.caller)


def chance_needed_to_accept(new_stake: int) -> float:
    """Where playing on for `new_stake` is worth as much as folding at one less."""
    return 1 / (2 * new_stake)
