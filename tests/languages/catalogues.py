"""Reads, merges, checks and compiles a language's catalogue."""

import io
import re
from collections import Counter

from babel.messages import Catalog, mofile, pofile
from django.conf import settings

PLACE = re.compile(r"%\(\w+\)[sd]")
# Markup, and any percent sign or brace that is not part of a place.
MARKUP = re.compile(r"<[^>]*>|&\w+;|%%?|\{\w*\}")


def translated_languages():
    return [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]


def path_of(package, language, suffix):
    return package / "locale" / language / "LC_MESSAGES" / f"django{suffix}"


def read(package, language):
    with path_of(package, language, ".po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def read_or_start(package, language):
    if path_of(package, language, ".po").exists():
        return read(package, language)
    return Catalog(language, header_comment="", project="Skirmish", fuzzy=False)


def write(package, language, catalogue):
    path_of(package, language, ".po").parent.mkdir(parents=True, exist_ok=True)
    with path_of(package, language, ".po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    path_of(package, language, ".mo").write_bytes(compiled(catalogue))


def merge(catalogue, strings):
    """Adds the new strings untranslated, and drops those that are gone."""
    catalogue.update(strings, no_fuzzy_matching=True, update_creation_date=False)


def compiled(catalogue):
    file = io.BytesIO()
    mofile.write_mo(file, catalogue)
    return file.getvalue()


def faults(catalogue, strings):
    """Everything that keeps a catalogue from being complete and safe to show, as (what is wrong, the English)."""
    wanted, held = ({(each.context, each.id): each for each in some if each.id} for some in (strings, catalogue))
    found = [("missing", text) for context, text in wanted if (context, text) not in held]
    found += [("obsolete", each.id) for key, each in held.items() if key not in wanted]
    found += [("obsolete", each.id) for each in catalogue.obsolete.values()]
    return found + [(fault, each.id) for each in held.values() if (fault := fault_in(each, catalogue.num_plurals))]


def fault_in(message, plural_forms):
    english, forms = (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
    if not any(forms):
        return "missing"
    if message.fuzzy:
        return "fuzzy"
    if message.pluralizable and (len(forms) != plural_forms or not all(forms)):
        return "plural forms"
    # Every form keeps the count, since Russian's first also serves for 21.
    if any(set(PLACE.findall(form)) != set(PLACE.findall(english)) for form in forms):
        return "placeholders"
    if any(markup_of(form) != markup_of(english) for form in forms):
        return "markup"
    return None


def markup_of(text):
    """Templates do not escape a translation, so a straight quote that the English lacks could end an attribute."""
    return Counter(MARKUP.findall(PLACE.sub("", text))), text.count('"')
