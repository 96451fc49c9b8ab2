"""Logging filters that keep a crowd or an outage from burying the rest of the log."""

import logging
import math
import threading
import time
from dataclasses import dataclass

WINDOW_SECONDS = 10
LINES_IN_A_WINDOW = 5
# channels_redis tries again every second, so a longer silence means that an outage is over.
RECOVERED_SECONDS = 15


@dataclass
class Repeats:
    count: int = 0
    last: str = ""


class RepeatFilter(logging.Filter):
    """Passes the first few warnings of a kind in a window. When that ends, one line counts the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._windows: dict[tuple[str, str], Repeats] = {}
        self._lock = threading.Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING or record.name == __name__:
            return True
        with self._lock:
            if (kind := (record.name, str(record.msg))) not in self._windows:
                self._windows[kind] = Repeats()
                timer = threading.Timer(WINDOW_SECONDS, self._end_window, [kind])
                timer.daemon = True
                timer.start()
            repeats = self._windows[kind]
            repeats.count, repeats.last = repeats.count + 1, record.getMessage()
            return repeats.count <= LINES_IN_A_WINDOW

    def _end_window(self, kind: tuple[str, str]) -> None:
        with self._lock:
            repeats = self._windows.pop(kind)
        if (unlogged := repeats.count - LINES_IN_A_WINDOW) > 0:
            logging.getLogger(__name__).warning("%s more in %s s like: %s", unlogged, WINDOW_SECONDS, repeats.last)


class RedisOutageFilter(logging.Filter):
    """Says once that Redis is lost. channels_redis would log a traceback every second until it is back."""

    _last_failure = -math.inf

    def filter(self, record: logging.LogRecord) -> bool:
        from redis import RedisError  # It comes with the hosting extra, as does the logger that this is for.

        if not (record.exc_info and isinstance(error := record.exc_info[1], RedisError)):
            return True
        is_news = time.monotonic() - self._last_failure > RECOVERED_SECONDS
        self._last_failure = time.monotonic()
        record.msg = "Lost Redis. Until it is back, other workers' changes arrive with the heartbeat. (%s)"
        record.args, record.exc_info = (error,), None
        return is_news
