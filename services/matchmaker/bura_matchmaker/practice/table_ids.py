"""Tables' ids, derived from a request so that a retry finds the same table."""

from bura_serving.auth.tokens import Tokens

_TABLE_ID_BYTES = 12


def table_ids(tokens: Tokens, origin: str) -> list[str]:
    """The one to give out, and then those that the first call may have got under an older secret.

    The caller chooses the request id, so the hash is keyed: nobody can aim tables at one shard.
    """
    return [each[:_TABLE_ID_BYTES].hex() for each in tokens.keyed_digests("table ids", origin)]
