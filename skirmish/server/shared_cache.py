"""The cache that several workers share. It may be absent or down, so whoever uses it also keeps its own account."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from django.core.cache import BaseCache, caches

logger = logging.getLogger(__name__)

T = TypeVar("T")

# After a failure it is left alone for this long, or every request would wait for it in turn.
RETRY_SECONDS = 5

_retry_at = 0.0


def with_shared_cache(use: Callable[[BaseCache], T]) -> T | None:
    """The result of using it, or None if this is the only worker or Redis is down."""
    global _retry_at
    if not settings.HAS_REDIS or time.monotonic() < _retry_at:
        return None
    from redis import RedisError  # It comes with the hosting extra.

    try:
        return use(_connection())
    except RedisError as error:
        _retry_at = time.monotonic() + RETRY_SECONDS
        logger.warning("Cannot use Redis, so this worker keeps its own rate limits and forecasts: %s", error)
        return None


@cache
def _connection() -> BaseCache:
    """One for all threads. `caches` would make another for each request, and connect again."""
    return caches.create_connection("shared")
