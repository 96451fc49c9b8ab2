"""Skirmish: a live tactical map with a referee in it."""

from skirmish import compat

compat.install()
