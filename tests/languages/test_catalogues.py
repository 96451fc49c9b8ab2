import io

import pytest
from babel.messages import Catalog, pofile
from django.utils import translation

from skirmish.rules.words import Length, _, ngettext, pgettext
from skirmish.web.rendering.wording import as_text
from tests.languages import catalogues
from tests.languages.sources import english_strings, packages

ADVICE = "run `uv run python -m tests.languages`, and see docs/languages.md"
each_language = pytest.mark.parametrize("language", catalogues.translated_languages())
each_package = pytest.mark.parametrize("package", packages(), ids=lambda package: package.name)


@pytest.fixture(scope="module")
def strings():
    return english_strings()


@each_language
@each_package
def test_every_string_is_translated(package, language, strings):
    assert catalogues.faults(catalogues.read(package, language), strings[package]) == [], ADVICE


@each_language
@each_package
def test_the_compiled_catalogue_is_up_to_date(package, language):
    compiled = catalogues.compiled(catalogues.read(package, language))
    is_current = catalogues.path_of(package, language, ".mo").read_bytes() == compiled
    assert is_current, ADVICE


def test_strings_are_found_in_code_and_in_every_kind_of_template(tmp_path):
    files = {
        "skirmish/rules/doors.py": '_("%(unit)s opens %(what)s", what=_("a" " door")); pgettext("castle", "Keep")',
        "skirmish/rulesets/duel/ruleset.py": '_("a door"); _("Lunge")',
        "skirmish/rulesets/duel/templates/rulesets/duel/sheet.html": '{% translate "Parry" %}',
        "templates/page.html": """<p title="{% translate 'It’s 5% (or so)' %}">Unmarked {{ x|default:_("None") }}""",
        "templates/print/plan.svg": "{% blocktranslate count n=n %}{{ n }} hex{% plural %}{{ n }} hexes"
        "{% endblocktranslate %}",
        "templates/print/box.txt": """  {% translate "The GM's" context "version" %}""",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")

    common, duel = english_strings(tmp_path).values()

    assert {each.id for each in duel if each.id} == {"Lunge", "Parry"}
    assert {(each.context, each.id) for each in common if each.id} == {
        (None, "%(unit)s opens %(what)s"),
        (None, "a door"),
        ("castle", "Keep"),
        (None, "It’s 5%% (or so)"),
        (None, "None"),
        (None, ("%(n)s hex", "%(n)s hexes")),
        ("version", "The GM's"),
    }


DOOR = 'msgid "<b>%(unit)s</b> opens"\n'
HEXES = 'msgid "%(n)s hex"\nmsgid_plural "%(n)s hexes"\nmsgstr[0] "%(n)s heks"\nmsgstr[1] "%(n)s heksy"\n'


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (DOOR + 'msgstr "<b>%(unit)s</b> otwiera"', []),
        ("", ["missing"]),
        (DOOR + 'msgstr ""', ["missing"]),
        ("#, fuzzy\n" + DOOR + 'msgstr "<b>%(unit)s</b> otwiera"', ["fuzzy"]),
        (DOOR + 'msgstr "<b>%(unit)s</b> otwiera"\n\nmsgid "Gone"\nmsgstr "Nie ma"', ["obsolete"]),
        (DOOR + 'msgstr "<b>%(unit)s</b> otwiera"\n\n#~ msgid "Gone"\n#~ msgstr "Nie ma"', ["obsolete"]),
        (DOOR + 'msgstr "<b>%(jednostka)s</b> otwiera"', ["placeholders"]),
        (DOOR + 'msgstr "%(unit)s otwiera"', ["markup"]),
        (DOOR + 'msgstr "<b>%(unit)s</b> otwiera w 5%"', ["markup"]),
        (DOOR + r'msgstr "<b>%(unit)s</b> \"otwiera\""', ["markup"]),
        (HEXES + 'msgstr[2] "%(n)s heksów"', []),
        (HEXES, ["plural forms"]),
        (HEXES + 'msgstr[2] "heksów"', ["placeholders"]),
    ],
)
def test_a_faulty_entry_is_named(entry, expected):
    wanted = Catalog()
    wanted.add(("%(n)s hex", "%(n)s hexes") if entry.startswith(HEXES) else "<b>%(unit)s</b> opens")
    catalogue = pofile.read_po(io.StringIO(entry), locale="pl")

    assert [fault for fault, _english in catalogues.faults(catalogue, wanted)] == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["1 hex", "2 hexes", "5 hexes", "12 hexes", "21 hexes", "22 hexes"]),
        ("pl", ["1 heks", "2 heksy", "5 heksów", "12 heksów", "21 heksów", "22 heksy"]),
        ("ru", ["1 гекс", "2 гекса", "5 гексов", "12 гексов", "21 гекс", "22 гекса"]),
    ],
)
def test_a_count_picks_the_plural_form(language, expected):
    with translation.override(language):
        said = [as_text(ngettext("%(count)s hex", "%(count)s hexes", count)) for count in (1, 2, 5, 12, 21, 22)]
    assert said == expected


@pytest.mark.parametrize(("language", "expected"), [("en", "12.5 m"), ("pl", "12,5 m"), ("ru", "12,5 м")])
def test_a_length_has_the_readers_decimal_mark_and_unit(language, expected):
    with translation.override(language):
        assert as_text(Length(12.5)) == expected.replace(" ", "\N{NO-BREAK SPACE}")


def test_a_context_picks_the_meaning():
    with translation.override("ru"):
        assert (as_text(_("Name")), as_text(pgettext("of a thing", "Name"))) == ("Имя", "Название")
