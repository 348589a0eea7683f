"""A Lua script. Every script must be idempotent: one that got no reply is retried."""

import hashlib
from pathlib import Path

# With this line Redis refuses the script on a replica, where even a read could be stale.
_SHEBANG = b"#!lua"


class Script:
    def __init__(self, beside: str, *names: str, when_full: bool = False) -> None:
        """Joins the named .lua files. `when_full` lets it run when Redis is out of memory."""
        shebang = _SHEBANG + (b" flags=allow-oom" if when_full else b"")
        self.files = tuple((Path(beside).parent / f"{name}.lua").resolve() for name in names)
        self.name = f"{names[-1]}.lua"
        self.source = b"\n".join([shebang, *map(Path.read_bytes, self.files)])
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest().encode()
