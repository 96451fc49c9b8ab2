"""Monastyr's example battles."""
