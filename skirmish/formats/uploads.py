"""The readers of files that come attached to a command, by the name that its `Upload` field gives."""

from collections.abc import Callable

from skirmish.rulesets.gurps.gcs.files import import_character

# Each takes the file's bytes and its name, and returns the field's value or raises a refusal.
READERS: dict[str, Callable[[bytes, str], object]] = {"gcs": import_character}
