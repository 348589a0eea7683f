"""bura.internal.v1.TableDataService."""

from bura.internal.v1 import table_data_pb2 as api
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_table.background.erasing import Eraser

_MAX_TABLES = 500


class TableDataServicer:
    def __init__(self, eraser: Eraser) -> None:
        self._eraser = eraser

    async def EraseFromTables(
        self, request: api.EraseFromTablesRequest, call: Call
    ) -> api.EraseFromTablesResponse:
        if not request.account_id or len(request.table_ids) > _MAX_TABLES:
            sentence = f"Give an account's id, and at most {_MAX_TABLES} tables."
            raise Refused(Reason.MALFORMED_REQUEST, sentence)
        unfinished = await self._eraser.erase(request.account_id, request.table_ids)
        return api.EraseFromTablesResponse(unfinished_table_ids=unfinished)
