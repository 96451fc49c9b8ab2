"""The `skirmish` command."""
