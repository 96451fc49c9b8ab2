"""Ways of damaging a sound file: by its bytes, by its JSON values, or by its cells."""

import copy
import csv
import io

from hypothesis import strategies as st

from tests.properties.typed import junk, sendable

SCRAPS = [
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\r",
    b"\n",
    b'"',
    b",",
    b";",
    b"[",
    b"}",
    b"\\u",
    b"-",
    b"e99",
]
EXTREMES = [0, -1, 1, 2, 0.5, -0.0, 1e-9, 1e-300, 499, 501, 99_999, 1e8, -1e8, 2**31, 2**63, 10**30, 1e308, -1e308]

numbers = st.sampled_from(EXTREMES) | st.integers(-30, 30) | st.floats(-50, 50)
strangers = st.sampled_from([None, True, "", "1", 1, [], {}, [[]], [None], {"": ""}])


@st.composite
def with_other_bytes(draw, data):
    for _edit in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        cut = draw(st.sampled_from([0, 1, 1, 2, 20, len(data)]))
        data = data[:at] + draw(st.sampled_from(SCRAPS) | st.binary(max_size=2)) + data[at + cut :]
    return data


def places(value, path=()):
    """The path to everything inside a JSON value."""
    keys = value.keys() if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@st.composite
def with_other_values(draw, document, more_words=("",)):
    """Most changes keep a value's type, since the rest seldom get past the first check."""
    document = copy.deepcopy(document)
    for _edit in range(draw(st.sampled_from([1, 1, 1, 2, 3]))):
        if not (paths := list(places(document))):
            break
        *way, key = draw(st.randoms(use_true_random=True)).choice(paths)
        holder = _at(document, way)
        if draw(st.integers(0, 9)) == 9:
            del holder[key]
        else:
            words = sorted({each for path in paths if isinstance(each := _at(document, path), str)})
            holder[key] = copy.deepcopy(draw(_instead_of(holder[key], [*words, *more_words])))
    return document


def _at(document, path):
    for key in path:
        document = document[key]
    return document


def _instead_of(value, words):
    text = st.sampled_from(words) | junk
    match value:
        case bool():
            alike = st.just(not value)
        case int() | float():
            alike = numbers
        case str():
            alike = text
        case list():
            alike = st.sampled_from([[], value[:1], value[1:], value[::-1], value * 2]) | st.lists(text, max_size=2)
        case _:
            alike = numbers | text
    return st.integers(0, 5).flatmap(lambda lot: alike if lot < 5 else strangers)


@st.composite
def with_other_cells(draw, data, texts_for):
    """`texts_for` takes a column's place."""
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    for _edit in range(draw(st.integers(1, 4))):
        row, place = draw(st.sampled_from(rows[::-1])), draw(st.integers(0, len(rows[0]) - 1))
        row[place] = draw(texts_for(place) | sendable)
    csv.writer(text := io.StringIO(), delimiter=draw(st.sampled_from(",;\t"))).writerows(rows)
    return text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-16", "cp1250", "cp1251"])), errors="replace")
