"""Turns layers and phrases into HTML, and finds what differs between two renderings."""
