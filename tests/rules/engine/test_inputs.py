import pytest

from skirmish.rules.commands.setup import MOVE_LIMIT, NAME
from skirmish.rules.engine.inputs import Refs
from skirmish.rules.engine.refusals import Malformed


@pytest.mark.parametrize(("typed", "number"), [("15", 15), ("15 m", 15), ("12,5", 12.5), (" 12.5 ", 12.5), ("20m", 20)])
def test_numbers_are_read_as_people_type_them(typed, number):
    assert MOVE_LIMIT.read(typed) == number


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("", "cannot be left empty"),
        ("NaN", "not a length"),
        ("inf", "not a length"),
        ("1e1", "not a length"),
        ("15 cubits", "not a length"),
        ("9.99", "from 10 m to 20 m"),
        ("-15", "from 10 m to 20 m"),
    ],
)
def test_a_bad_number_is_refused_with_the_field_and_the_cause(typed, problem):
    with pytest.raises(Malformed, match=f"Movement limit: .*{problem}"):
        MOVE_LIMIT.read(typed)


def test_a_name_loses_control_characters_and_has_a_limit():
    assert NAME.read("Ala\0\r\nma kota") == "Ala ma kota"
    with pytest.raises(Malformed, match="at most 80"):
        NAME.read("x" * 81)
    with pytest.raises(Malformed, match="empty"):
        NAME.read("\0")


def test_no_kind_of_field_passes_on_what_cannot_be_stored():
    assert Refs().read("a\0 \ud800b") == ("a", "b")
    with pytest.raises(Malformed, match="“1 2” is not a length"):
        MOVE_LIMIT.read("1\ud8002")
