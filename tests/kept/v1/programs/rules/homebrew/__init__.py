"""Freeform: an order of play, hit points and conditions, for any game."""
