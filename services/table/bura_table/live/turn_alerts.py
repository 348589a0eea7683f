"""What this replica has yet to tell the matchmaker of tables that wait for absent players."""

import time
from itertools import islice

from bura.internal.v1.results_pb2 import TurnAlert

_MAX_UNSENT = 50_000


class TurnAlerts:
    def __init__(self) -> None:
        self._unsent: dict[str, TurnAlert] = {}

    def note(self, table_id: str, seats: int, is_dealt: bool) -> None:
        if table_id in self._unsent or len(self._unsent) < _MAX_UNSENT:
            self._unsent[table_id] = TurnAlert(
                table_id=table_id, seats=seats, dealt=is_dealt, noted_at_ms=time.time_ns() // 10**6
            )

    def oldest(self, count: int) -> list[TurnAlert]:
        return list(islice(self._unsent.values(), count))

    def mark_sent(self, sent: list[TurnAlert]) -> None:
        """One that was noted again meanwhile stays."""
        for alert in sent:
            if self._unsent.get(alert.table_id) is alert:
                del self._unsent[alert.table_id]
