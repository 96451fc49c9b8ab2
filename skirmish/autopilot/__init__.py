"""Plays units through the ordinary commands, from what their side knows. Each ruleset brings its own tactics."""
