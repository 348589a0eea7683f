"""Pages of the audit log, from Redis and the archive together."""

from bura.internal.v1.archiving_pb2 import ListAuditEntriesRequest
from bura.v1.admin_pb2 import ListAuditLogResponse
from bura_matchmaker.archive import Archive
from bura_serving.calls.audit import AuditLog, cursor_of
from bura_serving.calls.pages import Page


class AuditPages:
    def __init__(self, audit: AuditLog, archive: Archive | None) -> None:
        self._audit = audit
        self._archive = archive

    async def page(self, account_id: str, page: Page) -> ListAuditLogResponse:
        """Redis is read first, so an entry that moves meanwhile is found twice and not never."""
        found, has_more = {}, False
        async for entry in self._audit.before(page.after):
            if account_id in ("", entry.account_id):
                found[entry.id] = entry
            if len(found) > page.size:
                break
        if self._archive:
            archived = await self._archive.audit_entries(
                ListAuditEntriesRequest(
                    account_id=account_id, page_size=page.size, page_token=page.token
                )
            )
            found |= {entry.id: entry for entry in archived.entries}
            has_more = bool(archived.next_page_token)
        entries, token = page.newest_of(found.values(), cursor_of, has_more)
        return ListAuditLogResponse(entries=entries, next_page_token=token)
