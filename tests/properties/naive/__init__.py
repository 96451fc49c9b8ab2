"""A second referee, slow and plain, written from docs/battlefield.md. It shares no code with `skirmish.geometry`."""
