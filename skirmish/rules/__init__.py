"""The referee: an immutable state, the commands that change it, and what each viewer may know of it."""
