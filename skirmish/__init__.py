"""Skirmish: a live tactical map with a referee in it."""
