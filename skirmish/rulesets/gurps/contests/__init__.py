"""The opening contest, in which declarations decide who goes first."""
