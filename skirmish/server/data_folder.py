"""The folder that holds the database, the secret key, pictures and the collected static files."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured


def open_data_folder() -> tuple[Path, str]:
    """The folder and its secret key, both made if need be."""
    folder = Path(os.environ.get("SKIRMISH_DATA") or platformdirs.user_data_dir("skirmish")).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder, _secret_key(folder / "secret-key")
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder}: {error.strerror}. Set SKIRMISH_DATA to another."
        ) from None


def _secret_key(path: Path) -> str:
    # The draft is written at every start, which also proves the folder writable.
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_text(secrets.token_urlsafe(50))
        draft.chmod(0o600)
        if not path.exists():
            try:
                with suppress(FileExistsError):
                    path.hardlink_to(draft)  # Of two processes starting at once, only one makes the key.
            except OSError:
                draft.replace(path)  # Some file systems have no links.
    if not (key := path.read_text(errors="replace").strip()):
        raise ImproperlyConfigured(f"The secret key in {path} is empty. Restore it, or delete it to get a new one.")
    return key
