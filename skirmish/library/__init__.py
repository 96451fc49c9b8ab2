"""A GM's library of units."""
