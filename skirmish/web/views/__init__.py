"""The HTTP views, a module for each page or group of routes. `skirmish/urls.py` lists the routes."""
