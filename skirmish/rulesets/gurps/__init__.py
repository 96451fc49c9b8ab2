"""GURPS: one-second turns on one-yard hexes, opened by a contest of what each fighter declares."""
