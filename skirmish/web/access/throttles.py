"""Rate limits."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from urllib.parse import quote

from django.core.cache import BaseCache

from skirmish.server.shared_cache import with_shared_cache

MAX_KEYS = 10_000


class Throttle:
    """A token bucket for each key: `burst` at once, refilled at `per_second`."""

    def __init__(self, per_second: float, burst: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_second = per_second
        self.burst = burst
        self._clock = clock
        self._buckets: dict[Hashable, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def has_room(self, key: Hashable) -> bool:
        return self._tokens(key) >= 1

    def take(self, key: Hashable) -> bool:
        with self._lock:
            tokens = self._tokens(key)
            if tokens < 1:
                return False
            self._buckets.pop(key, None)
            self._buckets[key] = tokens - 1, self._clock()
            if len(self._buckets) > MAX_KEYS:
                del self._buckets[next(iter(self._buckets))]
            return True

    def give_back(self, key: Hashable) -> None:
        with self._lock:
            if key in self._buckets:
                self._buckets[key] = self._tokens(key) + 1, self._clock()

    def _tokens(self, key: Hashable) -> float:
        now = self._clock()
        tokens, then = self._buckets.get(key, (self.burst, now))
        return min(self.burst, tokens + (now - then) * self.per_second)


class SharedThrottle(Throttle):
    """Also counts across workers, where there are several: `burst` in each window of the time that it takes to refill.

    A bucket cannot be shared, since counting is all that a cache does atomically. Without Redis the bucket still holds.
    """

    def __init__(self, name: str, per_second: float, burst: int) -> None:
        super().__init__(per_second, burst)
        self._name, self._window_seconds = name, burst / per_second

    def has_room(self, key: Hashable) -> bool:
        taken = with_shared_cache(lambda cache: cache.get(self._counter(key))) or 0
        return super().has_room(key) and taken < self.burst

    def take(self, key: Hashable) -> bool:
        if not super().take(key):
            return False
        if (with_shared_cache(lambda cache: self._count(cache, key)) or 0) > self.burst:
            self.give_back(key)
            return False
        return True

    def give_back(self, key: Hashable) -> None:
        super().give_back(key)
        with suppress(ValueError):  # Its window is over.
            with_shared_cache(lambda cache: cache.decr(self._counter(key)))

    def _count(self, cache: BaseCache, key: Hashable) -> int:
        counter = self._counter(key)
        with suppress(ValueError):  # It is the first in its window.
            return cache.incr(counter)
        return 1 if cache.add(counter, 1, math.ceil(2 * self._window_seconds)) else cache.incr(counter)

    def _counter(self, key: Hashable) -> str:
        return f"throttle/{self._name}/{time.time() // self._window_seconds:.0f}/{quote(str(key))}"


COMMANDS = SharedThrottle("commands", per_second=30, burst=200)
FAILED_SIGN_INS = SharedThrottle("sign-ins", per_second=10 / 60, burst=10)
