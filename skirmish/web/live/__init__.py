"""Pushes a battle's changes to browsers, over WebSockets."""
