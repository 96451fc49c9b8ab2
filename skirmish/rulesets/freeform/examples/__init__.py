"""Freeform's example battle."""
