"""Presenters: functions that turn a perspective, or a file that was read, into what a template needs."""
