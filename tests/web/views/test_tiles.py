"""Pictures under unexplored ground: only explored pixels leave the server, and only for those who explored them."""

import io
import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from skirmish.battles import picture_use
from skirmish.battles.cache import forget_all
from skirmish.pictures import store, tiles
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.plan import Floor
from tests.support.scenes import Scene
from tests.support.tables import Party

pytestmark = pytest.mark.django_db

IMAGE = re.compile(r'<image [^>]*?href="([^"]+)" x="([^"]+)" y="([^"]+)" width="([^"]+)" height="([^"]+)"')
TILE = re.compile(r'/battles/[^"]+\.tile\.webp')
PAGES = ("", "print/", "plan.svg", "replay/", "replay/step/", "report/", "state.json")
PIXELS_A_METRE = 25
# It overhangs the map's left and top.
PLACE = {"x_m": -2.0, "y_m": -1.0, "width_m": 32.0, "height_m": 12.0}
# The wall runs through cells.
WALL_M = 20.8


def painting(*blots):
    """Stored without loss, so that two differ in their blots alone. A blot is a rectangle in metres."""
    pixels = np.random.default_rng(0).integers(100, 140, (12 * PIXELS_A_METRE, 32 * PIXELS_A_METRE, 3), np.uint8)
    for blot in blots:
        left, top, right, bottom = np.rint(np.add(blot, (2, 1, 2, 1)) * PIXELS_A_METRE).astype(int)
        pixels[top:bottom, left:right] = 255, 0, 0
    Image.fromarray(pixels).save(written := io.BytesIO(), "WEBP", lossless=True, quality=0, method=0)
    return written.getvalue()


def repaint(file, *blots):
    store.discard(file)
    store.path_of(file).write_bytes(painting(*blots))
    tiles.encoded.cache_clear()
    forget_all()


def pictured(**settings):
    file = store.store(store.Encoded(painting(), 800, 300))
    return Scene(picture=Picture(file=file, **PLACE), rows=10, **settings), file


def dungeon(**settings):
    """Blue is west of a wall, and red east of it."""
    scene, file = pictured(**{"unexplored": True} | settings)
    scene.do("draw-wall", points=f"{WALL_M},0 {WALL_M},{scene.state.battle.grid.size_m[1]}")
    return scene.add("Scout", "blue", 18, 4).add("Guard", "red", 25, 4), file


def tiles_at(guest, page="", **query):
    return TILE.findall(guest.get(page, **query).text)


def statuses(guest, addresses):
    return {guest.client.get(each).status_code for each in addresses}


def received(guest):
    """Each page's images, and the headers and bytes of those that it links to."""
    images = [image for page in PAGES for image in IMAGE.findall(guest.get(page).text)]
    linked = sorted({address for address, *_place in images if TILE.match(address)})
    replies = [guest.client.get(address, headers={"Accept-Encoding": "gzip"}) for address in linked]
    assert {reply.status_code for reply in replies} == {200}
    return images, [(dict(reply.headers), reply.content) for reply in replies]


def shows(guest, x_m, y_m, page=""):
    for address, *place in IMAGE.findall(guest.get(page).text):
        left, top, width, height = map(float, place)
        if left <= x_m < left + width and top <= y_m < top + height and not address.startswith("data:image/svg"):
            is_embedded = address.startswith("data:")
            image = Image.open(
                io.BytesIO(b64decode(address.split(",")[1]) if is_embedded else guest.client.get(address).content)
            )
            pixel = int((x_m - left) / width * image.width), int((y_m - top) / height * image.height)
            if image.convert("RGBA").getpixel(pixel)[3]:
                return True
    return False


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
def test_twins_that_differ_in_unexplored_pixels_send_the_same_bytes(grid_kind):
    scene, file = dungeon(grid_kind=grid_kind, spectators_see="blue")
    party = Party.at(scene.start())
    plain = received(party.blue), received(party.spectator)

    repaint(file, (WALL_M, -1, 30, 11), (-2, -1, 0, 11), (-2, -1, 30, 0))
    assert (received(party.blue), received(party.spectator)) == plain

    repaint(file, (WALL_M - 0.2, 4, WALL_M, 4.2))
    images, replies = received(party.blue)
    assert images != plain[0][0], "the control: plan.svg holds its tiles"
    assert replies != plain[0][1]


@pytest.mark.parametrize("page", ["", "print/", "plan.svg"])
def test_the_picture_shows_up_to_the_wall_and_no_further(page):
    party = Party.at(dungeon()[0].start())
    assert [shows(party.blue, x_m, 4.5, page) for x_m in (-0.5, 0.5, 20.75, 20.85, 25)] == [0, 1, 1, 0, 0]


def test_the_whole_picture_is_withdrawn_when_the_setting_goes_on():
    scene, file = dungeon(unexplored=False)
    party = Party.at(scene.start())
    assert file in party.blue.get("replay/").text
    party.gm.do("configure", unexplored="true")
    for guest in (party.blue, party.spectator):
        assert guest.get(f"picture/{file}").status_code == 404
        assert not [page for page in PAGES if file in guest.get(page).text]
    assert party.gm.get(f"picture/{file}").status_code == 200
    party.gm.do("undo")
    assert (party.blue.get(f"picture/{file}").status_code, tiles_at(party.blue)) == (200, [])


def test_a_tile_is_only_for_those_who_know_its_ground():
    party = Party.at(dungeon()[0].start())
    blues = tiles_at(party.blue)
    assert [statuses(guest, blues) for guest in (party.blue, party.gm, party.red, party.spectator)] == [
        {200},
        {200},
        {404},
        {404},
    ]
    both = party.seat("red", "Both", party.blue.client)
    assert statuses(both, blues + tiles_at(party.red)) == {200}


@pytest.mark.parametrize("taking_back", [{"command": "undo"}, {"command": "forget-level"}])
def test_tiles_are_taken_back(taking_back):
    party = Party.at(pictured(unexplored=True)[0])
    party.gm.do("reveal-ground", points="5,5")
    assert statuses(party.blue, shown := tiles_at(party.blue)) == {200}
    party.gm.do(**taking_back)
    assert (tiles_at(party.blue), statuses(party.blue, shown)) == ([], {404})


def test_only_a_changed_tile_changes_its_address_and_a_replay_keeps_the_old():
    party = Party.at(dungeon()[0].start())
    west, east = tiles_at(party.blue)
    party.gm.do("reveal-ground", points="28,5", side="blue")
    assert [each in tiles_at(party.blue) for each in (west, east)] == [True, False]
    forget_all()
    assert (statuses(party.blue, [east]), statuses(party.red, [east])) == ({200}, {404})
    assert tiles_at(party.blue, "replay/") == [west, east]


def test_what_is_under_a_roof_is_masked_and_each_floor_has_its_own_tiles():
    scene, file = pictured(interiors_unexplored=True)
    for left in (4, 12):
        scene.do("draw-building", points=f"{left},2 {left + 4},2 {left + 4},8 {left},8", storeys=2)
    floor = min(scene.state.all(Floor).values(), key=lambda each: each.points)
    upstairs = store.store(store.Encoded(painting(), 800, 300))
    scene.state = scene.state.having(replace(floor, picture=Picture(file=upstairs, **PLACE)))
    party = Party.at(scene)
    assert [shows(party.blue, x_m, 5) for x_m in (2, 6, 14)] == [1, 0, 0]
    party.gm.do("reveal-level", level=2)
    for page in ("", "print/", "plan.svg"):
        assert [shows(party.blue, x_m, 5, page) for x_m in (6, 14)] == [1, 0]
        assert not re.search(f"{file}|{upstairs}", party.blue.get(page).text)
    assert party.blue.get(f"picture/{upstairs}").status_code == 404


def test_the_cut_picture_is_made_again_if_damaged_and_goes_with_the_picture():
    scene, file = dungeon()
    party = Party.at(scene.start())
    before = received(party.blue)
    store.squares_of(file).write_bytes(b"damaged")
    tiles.encoded.cache_clear()
    assert received(party.blue) == before
    picture_use.discard_unused({file})
    assert store.squares_of(file).exists()
    store.discard(file)
    assert not store.squares_of(file).exists()


def test_a_picture_that_cannot_be_cut_leaves_the_table_working():
    scene, file = dungeon()
    party = Party.at(scene.start())
    addresses = tiles_at(party.blue)
    store.path_of(file).write_bytes(b"damaged")
    assert (statuses(party.blue, addresses[:1]), party.blue.get().status_code) == ({503}, 200)
