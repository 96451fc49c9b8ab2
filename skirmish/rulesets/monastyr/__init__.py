"""Monastyr: heroes and squads, after Michał "oddtail" Sporzyński's skirmish rules. See docs/monastyr.md."""
