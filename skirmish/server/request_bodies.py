"""Holds a request's body until all of it has arrived, so that a slow sender takes up no thread."""

from contextlib import suppress
from tempfile import SpooledTemporaryFile

# The key in an ASGI scope under which the whole body is passed on.
BODY = "skirmish.body"
MAX_BYTES_IN_MEMORY = 100_000


class RequestBody:
    """A body, kept in a temporary file if it is large.

    When the disk fails, writing carries on and reading raises the error: a browser that is cut off shows no answer.
    """

    def __init__(self) -> None:
        self.size = 0
        self._file = SpooledTemporaryFile(MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._error: OSError | None = None

    def write(self, data: bytes) -> None:
        self.size += len(data)
        if self._error:
            return
        try:
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            self._error = error
            self.close()

    def rewind(self) -> None:
        if not self._error:
            self._file.seek(0)

    def read(self, size: int = -1) -> bytes:
        if self._error:
            raise self._error
        return self._file.read(size)

    def readline(self, size: int = -1) -> bytes:
        if self._error:
            raise self._error
        return self._file.readline(size)

    def close(self) -> None:
        with suppress(OSError):  # Closing tries once more to write.
            self._file.close()
