"""Attacks, defences, injury, and the handling of weapons."""
