import pytest
from playwright.sync_api import expect

from tests.formats.maps.files import picture


@pytest.fixture
def gm(room, server):
    """The GM of a new, empty battle, on the Draw tab."""
    gm = room.signed_in(server.run("link", "--port", server.port).strip())
    gm.page.get_by_role("link", name="New battle").click()
    gm.page.get_by_label("Name", exact=True).fill("Street")
    gm.page.get_by_label("Rules").select_option("freeform")
    gm.click("Create and draw")
    expect(gm.live()["#tool-select"]).to_be_visible()
    return gm


def plan(gm, kind):
    return gm.state()["plan"][kind]


def corners(gm):
    return sorted(sorted(map(tuple, building["points"])) for building in plan(gm, "buildings"))


def key(gm, name):
    gm.page.keyboard.press(name)


def click(gm, x, y):
    gm.page.mouse.click(*gm.point(x, y))


def drag(gm, start, end):
    gm.does(lambda: gm.drag(gm.point(*start), gm.point(*end)))


def test_a_street_of_six_houses_with_doors_windows_and_roof_heights(gm):
    houses = [(x, y) for x in (8, 16, 24) for y in (5, 17)]
    key(gm, "b")
    for height, (x, y) in enumerate(houses, start=3):
        gm["#tool-building [name=roof_height_m]"].fill(str(height))
        drag(gm, (x, y), (x + 6, y + 7))
    for shortcut, along in (("d", 1.5), ("n", 4.5)):
        key(gm, shortcut)
        for x, y in houses:
            gm.does(lambda x=x, y=y, along=along: click(gm, x + along, 12 if y == 5 else 17))
    assert sorted(each["roof_height_m"] for each in plan(gm, "buildings")) == [3, 4, 5, 6, 7, 8]
    assert sorted(each["kind"] for each in plan(gm, "openings")) == ["door"] * 6 + ["window"] * 6
    expect(gm[".nameplate .height"]).to_have_count(6)


def test_polygons_polylines_live_dimensions_and_snapping(gm):
    key(gm, "b")
    gm.page.mouse.move(*gm.point(8, 3))
    gm.page.mouse.down()
    gm.page.mouse.move(*gm.point(14.2, 6.9), steps=3)
    expect(gm["#tip"]).to_contain_text("6 m × 4 m")
    key(gm, "Escape")
    gm.page.mouse.up()

    key(gm, "b")
    for corner in ((10, 10), (16, 10), (13, 15)):
        click(gm, *corner)
    gm.does(lambda: click(gm, 10, 10))
    assert corners(gm) == [[(10, 10), (13, 15), (16, 10)]]

    key(gm, "w")
    gm.click("Snap")
    for point in ((20.3, 10.4), (24, 10), (24, 14)):
        click(gm, *point)
    gm.does(lambda: key(gm, "Enter"))
    assert plan(gm, "walls")[0]["points"][0] == pytest.approx([20.3, 10.4], abs=0.06)


def test_every_other_tool_puts_its_thing_on_the_plan(gm):
    key(gm, "b")
    drag(gm, (10, 10), (15, 15))
    for shortcut, top in (("t", 2), ("k", 20), ("z", 25)):
        key(gm, shortcut)
        drag(gm, (20, top), (26, top + 4))
    for shortcut, x in (("l", 9.5), ("o", 20.5)):
        key(gm, shortcut)
        gm.does(lambda x=x: click(gm, x, 12.5))
    key(gm, "a")
    click(gm, 25.5, 12.5)
    expect(gm["#refusal"]).to_contain_text("Text: this cannot be left empty")
    gm["#tool-label [name=text]"].fill("Market")
    gm.does(lambda: click(gm, 25.5, 12.5))
    assert sorted(each["kind"] for each in plan(gm, "terrain")) == ["smoke", "woods"]
    assert [len(plan(gm, kind)) for kind in ("zones", "ladders", "props", "labels")] == [3, 1, 1, 1]


def test_select_move_reshape_rotate_duplicate_delete_undo_and_redo(gm):
    key(gm, "b")
    drag(gm, (10, 10), (16, 14))
    key(gm, "d")
    gm.does(lambda: click(gm, 11.5, 14))
    key(gm, "v")

    drag(gm, (13, 12), (14, 10))
    assert (corners(gm), plan(gm, "openings")[0]["a"][1]) == ([[(11, 8), (11, 12), (17, 8), (17, 12)]], 12)
    drag(gm, (17, 8), (19, 8))
    assert (19, 8) in corners(gm)[0]
    gm.does(lambda: key(gm, "Control+z"))
    gm.does(lambda: key(gm, "r"))
    assert corners(gm) == [[(12, 7), (12, 13), (16, 7), (16, 13)]]

    gm["#properties [name=name]"].fill("Tower")
    gm.presses("Apply")
    gm.presses("Duplicate")
    drag(gm, (15, 11), (23, 11))
    expect(gm[".nameplate .name"]).to_have_text(["Tower", "Tower"])
    assert [each[0] for each in corners(gm)] == [(12, 7), (21, 8)]

    gm.drag(gm.point(9, 4), gm.point(28, 18))
    expect(gm["#properties h2"]).to_contain_text("Building, Door")
    gm.does(lambda: key(gm, "ArrowDown"))
    assert [each[0] for each in corners(gm)] == [(12, 8), (21, 9)]
    gm.does(lambda: key(gm, "Delete"))
    assert (corners(gm), plan(gm, "openings")) == ([], [])
    gm.presses("Undo")
    expect(gm[".door"]).to_have_count(2)
    gm.presses("Redo")
    expect(gm[".door"]).to_have_count(0)


def test_the_map_is_resized_and_turned_to_hexes_and_units_are_edited_and_removed(gm):
    gm.tab("Settings")
    gm.page.get_by_text("Map size").click()
    gm["[data-command=resize-map]"].get_by_label("Width in cells").fill("20")
    gm["[name=grid_kind]"].select_option("hex")
    gm.does(gm["[data-command=resize-map] button"].click)
    gm.tab("Draw")
    gm.click("Unit")
    gm["#tool-unit [name=name]"].fill("Orc")
    for cell in ((7, 5), (7, 6)):
        gm.does(lambda cell=cell: gm.page.mouse.click(*gm.cell(*cell)))
    assert [(unit["name"], unit["col"], unit["row"]) for unit in gm.state()["units"]] == [
        ("Orc", 7, 5),
        ("Orc 2", 7, 6),
    ]

    gm.tab("Play")
    gm.pick("Orc 2")
    gm.page.get_by_text("More", exact=True).click()
    gm.page.get_by_text("Edit unit").click()
    gm["#card [data-command=edit-unit] [name=name]"].fill("Chief")
    gm.does(lambda: key(gm, "Enter"))
    expect(gm["#queue .name"]).to_have_text(["Orc", "Chief"])
    gm.presses("Remove")
    expect(gm["[data-unit]"]).to_have_count(1)


def test_a_side_is_moved_by_pointer_and_keys_and_its_door_stays_on_its_cell(gm):
    key(gm, "b")
    drag(gm, (10, 10), (16, 14))
    key(gm, "d")
    gm.does(lambda: click(gm, 11.5, 14))
    key(gm, "v")
    click(gm, 13, 12)
    drag(gm, (16, 12), (19.2, 13.1))
    drag(gm, (17.5, 10), (18, 8))
    gm.does(lambda: key(gm, "Shift+ArrowDown"))
    assert corners(gm) == [[(10, 8), (10, 15), (19, 8), (19, 15)]]
    door = plan(gm, "openings")[0]
    assert sorted((*door["a"], *door["b"])) == pytest.approx([11, 12, 15, 15])
    drag(gm, (12.25, 8), (12, 6))
    assert (12, 6) in corners(gm)[0]


def test_an_outline_refused_for_a_bad_value_is_kept_until_the_value_is_mended(gm):
    key(gm, "b")
    height = gm["#tool-building [name=roof_height_m]"]
    height.fill("tall")
    for corner in ((10, 10), (16, 10), (13, 15), (10, 10)):
        click(gm, *corner)
    expect(gm["#refusal"]).to_contain_text("is not a length")
    height.fill("5")
    gm.does(lambda: height.press("Enter"))
    assert corners(gm) == [[(10, 10), (13, 15), (16, 10)]]

    height.fill("tall")
    gm.drag(gm.point(20, 10), gm.point(24, 14))
    expect(gm["#refusal"]).to_be_visible()
    expect(gm["#sketch polygon"]).to_be_visible()
    height.fill("5")
    drag(gm, (20, 20), (24, 24))
    assert corners(gm)[1:] == [[(20, 20), (20, 24), (24, 20), (24, 24)]]


def test_on_hexes_arrows_and_copies_go_from_centre_to_centre(room, server):
    gm = room.gm(server.demo("standoff"))
    gm.tab("Draw")
    gm.click("Object")
    gm["#tool-object [name=name]"].fill("Keg")
    gm.moves_to(8, 12)
    key(gm, "v")
    gm.page.mouse.click(*gm.cell(8, 12))
    for name in ("ArrowDown", "ArrowDown", "ArrowUp", "ArrowRight", "Control+d"):
        gm.does(lambda name=name: key(gm, name))
    kegs = sorted(each["points"][0] for each in plan(gm, "props") if each["name"] == "Keg")
    for keg, cell in zip(kegs, ((9, 13), (11, 14)), strict=True):
        assert gm.point(*keg) == pytest.approx(gm.cell(*cell), abs=0.2)


def test_a_house_of_three_storeys_and_a_cellar_is_drawn_floor_by_floor(gm):
    key(gm, "b")
    gm["#tool-building [name=storeys]"].fill("3")
    gm["#tool-building [name=cellars]"].fill("1")
    drag(gm, (10, 8), (22, 16))
    key(gm, "o")
    gm.does(lambda: click(gm, 19.5, 13.5))
    key(gm, "s")
    gm.does(lambda: click(gm, 11.5, 9.5))
    key(gm, "v")
    click(gm, 11.5, 9.5)
    expect(gm["#properties [name=to_level]"]).to_have_value("2")

    key(gm, "PageUp")
    key(gm, "w")
    drag(gm, (16, 8), (16, 16))
    key(gm, "d")
    gm.does(lambda: click(gm, 16, 12.5))
    key(gm, "s")
    drag(gm, (13.5, 14.5), (11.5, 14.5))
    key(gm, "v")
    click(gm, 19.5, 13.5)
    expect(gm["#properties h2"].first).to_have_text("Upper floor 1")
    gm.presses("Copy floor up")
    with gm.page.expect_file_chooser() as chooser:
        gm["#choose-floor-picture"].click()
    chooser.value.set_files({"name": "floor.png", "mimeType": "image/png", "buffer": picture((300, 200))})
    expect(gm["#choose-floor-picture"]).to_have_text("Replace the picture")

    gm["#levels > [value='3']"].click()
    expect(gm["#properties"]).to_be_empty()
    key(gm, "b")
    drag(gm, (10, 8), (18, 16))
    assert sorted((each["level"], each["points"][2]) for each in plan(gm, "floors")) == [
        (-1, [22, 16]),
        (2, [22, 16]),
        (3, [18, 16]),
    ]
    assert sorted((each["level"], each["to_level"]) for each in plan(gm, "stairs")) == [(0, 2), (2, 3)]
    assert (sorted(each["level"] for each in plan(gm, "walls")), len(plan(gm, "openings"))) == ([2, 3], 2)

    gm["#levels > [value='0']"].click()
    key(gm, "v")
    click(gm, 14.5, 11.5)
    expect(gm["#properties [name=storeys]"]).to_have_value("3")
    gm.does(lambda: key(gm, "Control+d"))
    assert (len(plan(gm, "floors")), len(plan(gm, "stairs"))) == (6, 4)
