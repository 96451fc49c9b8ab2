"""Pushing the table to browsers."""
