"""Rosters: lists of units as CSV, read as spreadsheets save them."""
