"""Lets Numba load the coach's kernel from the image's read-only file system."""

from numba.core.caching import UserProvidedCacheLocator


class ReadOnlyCacheLocator(UserProvidedCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """Numba's own check passes over a cache that it cannot write to, however complete."""
