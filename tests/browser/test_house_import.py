from playwright.sync_api import expect

from tests.browser.test_imports import choose
from tests.formats.maps.files import as_file, crypt
from tests.formats.maps.houses import floor, house, up

DROP_ON_MAP = """([bytes, [clientX, clientY]]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "hut.json"));
    const event = new DragEvent("drop", { dataTransfer, clientX, clientY, bubbles: true, cancelable: true });
    document.querySelector("#map").dispatchEvent(event);
}"""


def test_a_house_dropped_on_the_map_is_placed_by_a_click_and_undone(room, links):
    gm = room.gm(links)
    gm.tab("Draw")
    choose(gm, "Import a house", "crypt.json", as_file(crypt()))
    expect(gm["#upload .reason"]).to_contain_text("Only a house")
    gm.page.keyboard.press("Escape")
    buildings = gm["#floors > *"].count()

    hut = house(floor(0, "h", stairs=[up(0, 0)]), floor(1, "a"))
    gm.page.evaluate(DROP_ON_MAP, [list(as_file(hut)), gm.point(12, 8)])
    expect(gm["#preview"]).to_contain_text("would overlap another building")

    box = gm["#map .paper"].bounding_box()
    gm.page.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(gm["#preview figcaption"]).to_have_text(["Ground", "Upper floor 1"])
    gm.click("Import")
    expect(gm.live()["#floors > *"]).to_have_count(buildings + 1)
    gm.presses("Undo")
    expect(gm["#floors > *"]).to_have_count(buildings)
