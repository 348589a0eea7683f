"""Telling of a process that has no file descriptor left. gRPC and libuv just stop accepting."""

import asyncio
import errno
import os
import resource

import structlog

log = structlog.get_logger()

_CHECK_SECONDS, _WARNING_SECONDS = 0.25, 60


async def keep_checking_descriptors() -> None:
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if error.errno not in (errno.EMFILE, errno.ENFILE):
                raise
            log.warning(
                "out of file descriptors, so new connections fail: raise ulimit -n",
                cause=error.strerror,
                limit=resource.getrlimit(resource.RLIMIT_NOFILE)[0],
            )
            await asyncio.sleep(_WARNING_SECONDS)
