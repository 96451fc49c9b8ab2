"""How many connections one process can hold on this system."""

import sys

# The most that macOS grants.
WANTED_FILES = 10_240
# Each thread's connection to the database, uploads, pictures and pipes.
OTHER_FILES = 128
# On Windows the event loop fails if it has over 512 sockets to watch, its own among them.
WINDOWS_CONNECTIONS = 500
# How long a socket may wait for its access to be checked.
ADMISSION_SECONDS = 60

if sys.platform == "win32":

    def raise_open_files_limit() -> None:
        """Windows has none that matters here."""

    def max_connections() -> int:
        return WINDOWS_CONNECTIONS

else:
    import resource

    def raise_open_files_limit() -> None:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if _as_number(soft) < WANTED_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(WANTED_FILES, _as_number(hard)), hard))

    def max_connections() -> int:
        files = _as_number(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
        return max(files - OTHER_FILES, files // 4)

    def _as_number(limit: int) -> int:
        return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def max_viewers() -> int:
    """The most open pages. Each holds one connection, and the rest are for the requests that pages make."""
    return max_connections() * 4 // 5


def reserved_for_players() -> int:
    """How many more pages players may open once spectators are refused."""
    return max_connections() // 20
