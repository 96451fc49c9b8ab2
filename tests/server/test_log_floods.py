import logging

from skirmish.server import log_floods
from tests.support.server import wait_until


def test_repeated_warnings_are_counted_and_hide_no_other_line(caplog, monkeypatch):
    monkeypatch.setattr(log_floods, "WINDOW_SECONDS", 0.5)
    logger = logging.getLogger("crowd")
    monkeypatch.setattr(logger, "filters", [log_floods.RepeatFilter()])
    for number in range(20):
        logger.warning("Refused viewer %s", number)
    logger.warning("The disk is full")
    wait_until(lambda: "more" in caplog.text)
    first = [f"Refused viewer {number}" for number in range(5)]
    assert caplog.messages == [*first, "The disk is full", "15 more in 0.5 s like: Refused viewer 19"]
