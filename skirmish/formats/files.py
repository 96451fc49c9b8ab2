"""From a file's bytes to its JSON, or to a refusal that names what is wrong with it."""

import json
import re
from typing import Any, TypeVar

import msgspec

from skirmish.formats.signatures import Kind, instead_of, kind_of
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, _

T = TypeVar("T")

MAX_DEPTH = 100
# Decoded JSON takes many times the memory of its text. The largest map allowed has a tenth as many values.
MAX_VALUES = 2_000_000

WANTED = _("A JSON file is needed here.")


def bad_file(code: str, reason: Phrase) -> Malformed:
    return Malformed(code, reason, "file")


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise bad_file("too-large", _("The file is larger than the limit of %(mb)s MB.", mb=limits.UPLOAD_BYTES >> 20))


def read_json(data: bytes, wanted: Phrase = WANTED) -> Json:
    """The JSON object in a file, whatever its encoding and line ends. Every number in it is finite.

    A file of another kind is told what it is, and what is `wanted`.
    """
    check_size(len(data))
    text = _decoded(data).strip(" \t\r\n\x00\x1a\ufeff")
    if not text:
        raise bad_file("empty", _("The file is empty."))
    if (kind := kind_of(data)) is Kind.DOCUMENT or not text.startswith(("{", "[")):
        start = "".join(filter(str.isprintable, text[:20].splitlines()[0]))
        unknown = _("This file begins with “%(start)s”. %(wanted)s", start=start, wanted=wanted)
        raise bad_file("xml" if text.startswith("<") else "not-json", instead_of(wanted, kind) if kind else unknown)
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise bad_file("too-large", _("The file holds more than the limit of %(count)s values.", count=MAX_VALUES))
    document = _parsed(text)
    if not isinstance(document, dict):
        raise bad_file("not-an-object", _("This JSON is a list, where an object beginning with “{” is expected."))
    _check_depth(document)
    return document


def convert_json(document: object, kind: type[T]) -> T:
    """Converts decoded JSON to a typed structure. Numbers may be written as text."""
    try:
        return msgspec.convert(document, kind, strict=False)
    except msgspec.ValidationError as error:
        fault = str(error).replace("`$.", "`").replace("`", "")[:200]
        raise bad_file(
            "wrong-shape", _("Part of the file is not as its format has it: %(fault)s.", fault=fault)
        ) from None


def _decoded(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if error.end == len(error.object) or not encoding.startswith("utf-8"):
            return data.decode(encoding, errors="ignore")  # Cut in mid-character, which the parser will report.
        return data.decode("cp1252", errors="replace")  # What Windows editors call ANSI.


def _parsed(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except RecursionError:
        raise _too_deep() from None
    except msgspec.MsgspecError as error:
        raise _diagnosis(text, str(error)) from None


def _diagnosis(text: str, fault: str) -> Malformed:
    """The refusal for text that is not JSON.

    msgspec is the quick and strict parser, but only the standard one says on which line it stopped.
    """
    if "truncated" in fault or (not text.endswith(("}", "]")) and text.count("{") > text.count("}")):
        return bad_file("truncated", _("The file is cut short: it ends in the middle of its data. Export it again."))
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return bad_file("merge-markers", _("The file holds the markers of an unfinished merge (<<<<<<<)."))
    try:
        json.loads(re.sub(r"\r\n?", "\n", text))
    except json.JSONDecodeError as error:
        reason = _(
            "The file is not valid JSON at line %(line)s, column %(column)s: %(fault)s.",
            line=error.lineno,
            column=error.colno,
            fault=error.msg.removesuffix(" at"),
        )
        return bad_file("not-json", reason)
    except RecursionError:
        return _too_deep()
    except ValueError:
        pass  # An integer of thousands of digits.
    if "surrogate" in fault or "escape" in fault:
        return bad_file("not-json", _("The file holds text with a broken character escape."))
    offset = re.search(r"byte (\d+)", fault)
    if offset is None:
        return bad_file("not-a-number", _("The file holds a number that is far too large."))
    line = len(text.encode()[: int(offset[1]) + 1].splitlines())
    return bad_file("not-a-number", _("Line %(line)s holds a number that is NaN or infinite.", line=line))


def _check_depth(document: Json) -> None:
    level: list[Any] = [document]
    for _depth in range(MAX_DEPTH):
        inside = (each for holder in level for each in (holder.values() if isinstance(holder, dict) else holder))
        level = [each for each in inside if isinstance(each, dict | list)]
        if not level:
            return
    raise _too_deep()


def _too_deep() -> Malformed:
    return bad_file("too-deep", _("The file is nested more than %(depth)s levels deep.", depth=MAX_DEPTH))
