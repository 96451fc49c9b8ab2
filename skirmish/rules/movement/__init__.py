"""Planning a unit's move, and walking it."""
