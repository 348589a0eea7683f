"""With each webhook delivery, all the addresses that its match was queued for."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("webhook_deliveries", Column("queued_for", Text))
