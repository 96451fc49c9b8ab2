"""Rate limits, counted in this process."""

import threading
import time
from collections.abc import Callable, Hashable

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


COMMANDS = Throttle(per_second=30, burst=200)
FAILED_SIGN_INS = Throttle(per_second=10 / 60, burst=10)
