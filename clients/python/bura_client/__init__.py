"""The reference client for Bura. It holds no rules: each view lists the legal moves."""

from bura_client.admin import Admin
from bura_client.advisor import Advisor
from bura_client.client import Client, connect
from bura_client.errors import BuraError, StaleMove, Unavailable
from bura_client.house import house_of, house_text
from bura_client.invitation import Invitation
from bura_client.notation import move_text, parse_cards, parse_move
from bura_client.table import Table

__all__ = [
    "Admin",
    "Advisor",
    "BuraError",
    "Client",
    "Invitation",
    "StaleMove",
    "Table",
    "Unavailable",
    "connect",
    "house_of",
    "house_text",
    "move_text",
    "parse_cards",
    "parse_move",
]
