"""A page as its attributes and its text, fetched in any language."""

import re
from html.parser import HTMLParser

CYRILLIC = re.compile(r"[\u0400-\u04ff]")
RANDOM_ID = re.compile(r"\b[a-z]{10}\b")
NAME_THE_LANGUAGE = ("lang", "hx-ws:connect")
READ_BY_PEOPLE = ("title", "alt", "placeholder", "aria-label", "aria-valuetext", "aria-description")


class Page(HTMLParser):
    """Leaves out what must differ by language or by request: the language's name and menu, ids and the CSRF token."""

    def __init__(self, markup):
        super().__init__()
        self.attributes, self.texts, self._is_prose = [], [], True
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        is_skipped = attributes.get("name") in ("language", "csrfmiddlewaretoken")
        self._is_prose = not is_skipped and tag not in ("style", "script", "code", "kbd")
        if not is_skipped:
            self.attributes += [
                (tag, name, RANDOM_ID.sub("", value or "")) for name, value in attrs if name not in NAME_THE_LANGUAGE
            ]
            self.texts += [attributes[name] for name in READ_BY_PEOPLE if attributes.get(name)]

    def handle_endtag(self, tag):
        self._is_prose = True

    def handle_data(self, data):
        if self._is_prose and data.strip():
            self.texts.append(data.strip())


def fetch(client, path, language):
    """A JSON answer counts as its `lines` and its `drawing`."""
    reply = client.get(path, headers={"Accept-Language": language})
    assert reply.status_code == 200, path
    if reply["Content-Type"] == "application/json":
        answer = reply.json()
        return Page("<br>".join([*answer["lines"], answer["drawing"]]))
    return Page(reply.text)
