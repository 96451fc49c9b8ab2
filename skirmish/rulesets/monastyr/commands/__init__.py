"""Monastyr's own commands, with the procedures that they start."""
