"""The forms of a page, filled in as a browser would send them."""

from collections import defaultdict
from html.parser import HTMLParser


class Forms(HTMLParser):
    """`buttons` has, for each form and each button in it, the address it posts to and the fields it sends."""

    def __init__(self, markup, address):
        super().__init__()
        self.buttons, self._address = [], address
        self._action = self._fields = self._open = None
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form" and (given.get("method") == "post" or "hx-post" in given):
            self._action, self._fields = given.get("action") or given.get("hx-post") or self._address, defaultdict(list)
        elif self._fields is None:
            return
        elif tag == "button" and given.get("type") != "button":
            own = {given["name"]: [given["value"]]} if "name" in given else {}
            self.buttons.append((given.get("formaction", self._action), self._fields | own))
        elif tag == "input" and (given.get("type") not in ("checkbox", "radio") or "checked" in given):
            self._fields[given["name"]].append(given.get("value", "on" if "checked" in given else ""))
        elif tag in ("select", "textarea"):
            self._open = tag, given["name"]
        elif tag == "option" and ("selected" in given or self._open[1] not in self._fields):
            self._fields[self._open[1]] = [given["value"]]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._fields[self._open[1]] = [data]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None
        elif tag == "form" and self._fields is not None:
            self.buttons.append((self._action, self._fields))
            self._fields = None
