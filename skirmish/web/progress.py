"""How far a browser's long request has got. core/progress.js asks while it waits."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from skirmish.formats.progress import Progress
from skirmish.server.shared_cache import with_shared_cache

EVERY_SECONDS = 0.25
KEPT_SECONDS = 120


@contextmanager
def tracking(request: HttpRequest) -> Iterator[Progress]:
    key, due = _key(request), time.monotonic() + EVERY_SECONDS

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + EVERY_SECONDS
            _store(key, share)

    try:
        yield report
    finally:
        _store(key, None)


def share_done(request: HttpRequest) -> float | None:
    key = _key(request)
    share: float | None = cache.get(key) or with_shared_cache(lambda shared: shared.get(key))
    return share


def _store(key: str, share: float | None) -> None:
    cache.set(key, share, KEPT_SECONDS)
    with_shared_cache(lambda shared: shared.set(key, share, KEPT_SECONDS))


def _key(request: HttpRequest) -> str:
    session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    return f"progress-{hashlib.sha256(session.encode()).hexdigest()}"
