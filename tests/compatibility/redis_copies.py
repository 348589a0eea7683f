"""Live play is in no backup, so a release's Redis keys are saved beside its database."""

import gzip
import json
from base64 import b64decode, b64encode

from redis.exceptions import MovedError


async def save_keys(redis, file):
    (node,) = redis.nodes
    keys = {
        name: [max(0, await node.do("PTTL", name)), b64encode(dump).decode()]
        for name in sorted(await redis.keys())
        if (dump := await node.do("DUMP", name))
    }
    file.write_bytes(gzip.compress(json.dumps(keys).encode()))


async def load_keys(redis, file):
    first, *_ = primaries = await redis.primaries()
    for name, (life_ms, dump) in json.loads(gzip.decompress(file.read_bytes())).items():
        words = ("RESTORE", name, life_ms, b64decode(dump))
        try:
            await first.do(*words)
        except MovedError as moved:
            await next(each for each in primaries if each.port == moved.port).do(*words)
