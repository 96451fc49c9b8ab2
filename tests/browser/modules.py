"""Reaches a page's scripts from a test."""


def page_module(name):
    """An expression that imports the page's own instance of a module. The icon's address gives the hashed folder."""
    return f"import(new URL('js/{name}', document.querySelector('[rel=icon]').href))"
