"""Finished matches, for the host's own systems."""

import json

from bura_cli.commands.admin.operation import operation
from bura_client import Admin


@operation
async def export(admin: Admin) -> None:
    """Write every finished match's record to standard output, as JSON Lines."""
    async for record in admin.export_records():
        print(json.dumps(record))
