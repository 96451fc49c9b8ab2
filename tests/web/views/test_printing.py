"""Printouts and reports hold what their version may know, and no more."""

import re
from xml.etree import ElementTree

import pytest

from skirmish.battles.cache import forget_all
from skirmish.battles.collection import add_example
from skirmish.battles.models import Side, Unit
from skirmish.geometry.shapes import rectangle
from skirmish.rules.records.plan import Terrain
from tests.formats.maps.files import picture
from tests.support.scenes import Scene
from tests.support.sketches import house
from tests.support.tables import Party, new_gm
from tests.web.views.test_floor_pictures import floor_of
from tests.web.views.test_imports import upload_picture

PAPERS = ("plan.svg", "print/", "print/cards/", "report/")
EXAMPLES = ("tavern", "street", "standoff")


def papers(guest, **query):
    replies = [guest.get(path, units="on", **query) for path in PAPERS]
    assert [reply.status_code for reply in replies] == [200] * len(PAPERS)
    return [re.sub(rb'csrfmiddlewaretoken" value="\w+', b"", reply.content) for reply in replies]


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_hidden_unit_a_secret_door_and_a_note_change_no_byte_of_anyone_elses_papers(db, example):
    party = Party(add_example(new_gm(), example))
    party.gm.do("draw-wall", points="1,1 6,1")

    def others():
        return papers(party.blue), papers(party.spectator), papers(party.gm, view=party.sides[0])

    before, gms_before = others(), papers(party.gm)
    verb = "add-hero" if example == "street" else "add-unit"
    party.gm.do(verb, name="Lurker", side=party.sides[1], col=1, row=3, hidden=1)
    party.gm.do("add-door", points="3.5,1", state="secret")
    party.gm.do("add-label", points="4,4", text="Trapdoor", secret=1)

    assert others() == before
    plan, pages, cards, report = papers(party.gm)
    assert all(b"Lurker" in each for each in (plan, pages, cards, report))
    assert b"Trapdoor" in plan
    assert plan.count(b"door secret") == gms_before[0].count(b"door secret") + 1


def test_only_the_gm_picks_another_version_until_the_replay_is_opened(party):
    assert {party.blue.get(path, view=view).status_code for path in PAPERS for view in ("gm", party.sides[1])} == {403}
    party.gm.do("finish")
    party.gm.client.post(party.gm.table + "replay/open/", {"open": "1"})
    assert papers(party.blue, view="gm") != papers(party.blue)


def test_a_player_gets_cards_only_for_sheets_that_are_open(party):
    party.gm.do("configure", sheets_open=0)
    assert {unit.side.id for unit, _card in party.blue.get("print/cards/").context["cards"]} == {party.sides[0]}


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_svg_is_well_formed_stands_alone_and_keeps_text_as_text(db, example):
    party = Party(add_example(new_gm(), example))
    party.gm.do("configure", name='<script>"&')
    party.gm.do("add-label", points="4,4", text="<script>&")
    reply = party.gm.get("plan.svg", units="on", cell_mm="20", last_col=10)
    elements = list(ElementTree.fromstring(reply.content).iter())
    assert reply["Content-Disposition"] == 'attachment; filename="script-gm.svg"'
    assert elements[0].get("width") == ("210mm" if example == "standoff" else "200mm")
    assert "<script>&" in {each.text for each in elements}
    links = {value for each in elements for name, value in each.items() if name.endswith("href")}
    assert {link for link in links if not link.startswith("data:")} <= {f"#{each.get('id')}" for each in elements}


@pytest.mark.parametrize("character", ["\uffff", "\ufffe", "\x0b", "\x1b"])
def test_a_stored_name_that_xml_forbids_leaves_the_svg_well_formed(party, character):
    for model in (Unit, Side):
        model.objects.update(name=f"Ann{character}e")
    forget_all()
    assert "Ann\ufffde" in ElementTree.fromstring(party.gm.get("plan.svg", units="on").content).itertext()


def test_the_key_lists_the_notes_as_a_person_counts(party):
    notes = ["1. Gate", "2. Well", "2a. Bucket", "10. Crypt", "altar", "Room 9", "Room 11"]
    for note in reversed(notes):
        party.gm.do("add-label", points="4,4", text=note, secret=1)
    assert [note for note in re.findall(r"<li>(.*?)</li>", party.gm.get("print/").text) if note in notes] == notes


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"cell_mm": "nan"}, "is not a number"),
        ({"first_col": 9, "last_col": 3}, "cannot come before"),
        ({"paper": "scroll"}, "valid choice"),
        ({"level": 2}, "valid choice"),
        ({"cell_mm": 100}, "the limit is 200"),
    ],
)
def test_what_cannot_be_printed_says_why(party, query, reason):
    page = party.gm.get("print/", **query).content.decode()
    assert reason in page
    assert "sheet tile" not in page


@pytest.mark.parametrize("path", ["", "plan.svg"])
def test_smoke_and_rubble_indoors_are_painted_over_the_floor(db, path):
    indoors = (Terrain(id=kind, kind=kind, points=rectangle(3, 3, 5, 5)) for kind in ("rough", "smoke"))
    page = Party.at(Scene(house("inn", 2, 2, 8, 8, 4), *indoors)).gm.get(path).text
    assert re.findall(r'class="(floor|terrain \w+)[ "]', page) == ["floor", "terrain rough", "terrain smoke"]


@pytest.fixture
def tower(db):
    """At 25.4 mm a page has 7 columns and 10 rows. The floor upstairs ends on the edge of the first page."""
    scene = Scene(cols=14, rows=20)
    scene.do("draw-building", points="2,2 12,2 12,8 2,8", cellars=1)
    scene.do("draw-building", points="2,2 7,2 7,8 2,8", level=2)
    scene.do("add-stairs", points="2.5,2.5", to_level=2)
    for level, name in ((0, "Hall"), (1, "Leads"), (2, "Attic"), (-1, "Vault")):
        scene.do("add-label", points="5,3", level=level, text=f"{name} note", secret=1)
        scene.add(f"{name} ogre", "blue", 4, 4, level=level, size=2)
    return Party.at(scene)


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ({}, {"Ground": "1–1 1–2 2–1 2–2", "Cellar 1": "1–1 1–2", "Upper floor 1": "1–1"}),
        ({"level": -1}, {"Cellar 1": "1–1 1–2"}),
        ({"first_col": 8}, {"Ground": "1–1 2–1", "Cellar 1": "1–1"}),
        ({"first_col": 8, "level": 2}, {}),
    ],
)
def test_each_floor_gets_the_pages_that_it_lies_on(tower, query, pages):
    printed = re.findall(r"<p><b>(.*?)</b> (.*?) ·", tower.gm.get("print/", **query).text)
    assert printed == [(name, level) for level, names in pages.items() for name in names.split()]


@pytest.mark.parametrize(
    ("query", "notes", "units", "stairs"),
    [
        ({}, "Attic Hall Vault", "Attic Hall Leads Vault", 2),
        ({"level": 0}, "Hall", "Hall Leads", 1),
        ({"level": 1}, "Hall Leads", "Hall Leads", 1),
        ({"level": 2}, "Attic", "Attic", 1),
        ({"level": -1, "roofs": "on"}, "Vault", "Vault", 0),
    ],
)
def test_a_floors_drawing_has_its_own_things_and_units(tower, query, notes, units, stairs):
    drawing = tower.gm.get("plan.svg", units="on", **query).text
    assert sorted(set(re.findall(r"(\w+) note", drawing))) == notes.split()
    assert sorted(re.findall(r"<title>(\w+) ogre", drawing)) == units.split()
    assert drawing.count('class="ladder stairs"') == stairs
    assert drawing.count("translate(5,5) scale(0.02500) scale(2)") == len(units.split())


def test_a_floors_picture_is_printed_with_that_floor(db):
    party = Party.at(Scene())
    party.gm.do("draw-building", points="4,4 12,4 12,10 4,10", storeys=2)
    upload_picture(party.gm, picture(), floor=floor_of(party.battle).id)
    assert ["data:image/webp" in party.blue.get("plan.svg", level=level).text for level in (0, 2)] == [False, True]
    assert floor_of(party.battle).picture.file in party.blue.get("print/").text
