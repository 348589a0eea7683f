"""The record of a finished table, wherever its log is."""

import json
from typing import NamedTuple

from bura_serving.runtime.slicing import in_slices
from bura_table.domain.records import record_with, recorded_hands
from bura_table.domain.state import TableState, event_in


class WholeLog(NamedTuple):
    latest: TableState
    entries: list[bytes]

    async def record_json(self) -> str:
        events = (event_in(entry)[0] for entry in self.entries)
        hands = await in_slices(recorded_hands(self.latest, events))
        return json.dumps(record_with(self.latest, hands))
