"""Grids, obstacles, paths and sight. Lengths are metres; x runs right and y down."""
