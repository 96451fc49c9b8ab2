"""Collects the English strings from the code and the templates, with no gettext installed."""

import ast
import re
from pathlib import Path

from babel.messages import Catalog
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[2]
# What each marking function's first arguments are. `phrase` is the rules' `_`, where a module also uses Django's.
MARKERS = {
    **dict.fromkeys(("_", "phrase", "gettext", "gettext_lazy", "gettext_noop"), ("text",)),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), ("text", "plural")),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ("context", "text")),
    "npgettext": ("context", "text", "plural"),
}
LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
TEMPLATE_CALL = re.compile(rf" (\w+\({LITERAL}(?:, {LITERAL})*(?:, count)?\))")


def packages(root=ROOT):
    """The folders that have catalogues of their own: Skirmish's, and each built-in ruleset's."""
    return [root / "skirmish", *sorted(path.parent for path in root.glob("skirmish/rulesets/*/ruleset.py"))]


def english_strings(root=ROOT):
    """By package, a catalogue with no translations. A ruleset's leaves out what Skirmish's own already has.

    Each string names the files that use it, but no lines, which would churn.
    """
    common, *rulesets = packages(root)
    files = {each: [*each.glob("**/*.py"), *each.glob("templates/**/*.*")] for each in rulesets}
    outside = [path for path in common.glob("**/*.py") if not any(map(path.is_relative_to, rulesets))]
    shared = strings_in([*outside, *root.glob("templates/**/*.*")], root, Catalog())
    return {common: shared} | {each: strings_in(paths, root, shared) for each, paths in files.items()}


def strings_in(paths, root, left_out):
    strings = Catalog()
    for path in sorted(paths):
        for marked in marked_in(as_python(path)):
            text = (marked["text"], marked["plural"]) if "plural" in marked else marked["text"]
            context, known = marked.get("context"), left_out.get(text, marked.get("context"))
            if known is None or known.id != text:
                strings.add(text, context=context, locations=[(path.relative_to(root).as_posix(), None)])
    return strings


def as_python(path):
    """Django rewrites a template as calls among filler. Only the calls are kept."""
    text = path.read_text("utf-8")
    return text if path.suffix == ".py" else "\n".join(TEMPLATE_CALL.findall(templatize(text)))


def marked_in(code):
    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        roles = MARKERS.get(getattr(call.func, "id", None) or getattr(call.func, "attr", None), ())
        arguments = call.args[: len(roles)]
        if arguments and all(isinstance(each, ast.Constant) for each in arguments):
            yield {role: each.value for role, each in zip(roles, arguments, strict=True)}
