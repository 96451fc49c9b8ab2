"""Rosters: lists of units in CSV files and workbooks."""
