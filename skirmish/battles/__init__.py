"""The Django app that stores battles: their rows, their history and the one write path."""
