"""Running a decoder in a process of its own, so that a file that crashes it or exhausts memory harms nothing else."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path


def run_worker(module: str, bounds: tuple[int, ...], data: bytes, seconds: float) -> subprocess.CompletedProcess[bytes]:
    """The module gets `bounds` as its arguments and `data` as its standard input. Raises `TimeoutExpired`."""
    command = [sys.executable, "-m", module, *map(str, bounds)]
    return subprocess.run(command, input=data, capture_output=True, timeout=seconds, cwd=Path(__file__).parents[2])


def cap_memory(size: int) -> None:
    """For a worker to call first. Windows has no such limit and macOS may refuse it: there its other bounds must do."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
