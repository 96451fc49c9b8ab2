"""From perspectives to what templates draw."""
