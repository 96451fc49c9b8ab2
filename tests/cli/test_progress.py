import sys
import time

import pytest

from skirmish.cli import progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_job_shows_a_line_on_a_terminal_alone(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0.01)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0.01)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress.progress_line("Importing") as report:
        report(0.5)
        time.sleep(0.2)
    assert (" s, 50%" in capsys.readouterr().err) == is_terminal
