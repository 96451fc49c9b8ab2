"""No word of the interface is cut off, in the wordiest languages, on a small phone or a laptop."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import LAPTOP, PHONE

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 740}}
# Text that runs out of its button or the screen, or is cut off by a box that cannot be scrolled. Names are as long as
# people make them, and may end in an ellipsis.
CLIPPED = """() => {
    const [clipped, passedOver] = [[], "svg, select, textarea, .unseen, .when-live, #strength, .name, .sheets"];
    const isOut = (text, box, sidesOnly) => text.left < box.left - 1 || text.right > box.right + 1
        || (!sidesOnly && (text.top < box.top - 3 || text.bottom > box.bottom + 3));
    const isCut = (text, element) => {
        for (let each = element; each; each = each.parentElement) {
            const { overflowX, overflowY, position } = getComputedStyle(each);
            const holds = overflowX === "hidden" || each.matches("button, .button");
            if (holds && isOut(text, each.getBoundingClientRect(), overflowY === "auto")) return true;
            if (each.matches(".scrolls, .toolbox, [data-role=gm] .controls")) return false;
            if (overflowX === "auto") return isOut(text, each.getBoundingClientRect(), true);
            if (position === "fixed") break;
        }
        return isOut(text, new DOMRect(0, 0, document.documentElement.clientWidth, 0), true);
    };
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const { parentElement: element, data } = walker.currentNode;
        if (element.closest(passedOver) || !element.checkVisibility()) continue;
        const range = new Range();
        range.selectNode(walker.currentNode);
        if (data.trim() && isCut(range.getBoundingClientRect(), element)) clipped.push(data.trim());
    }
    for (const select of document.querySelectorAll("select")) {
        if (!select.checkVisibility() || !select.selectedOptions.length) continue;
        const natural = select.cloneNode();
        natural.append(select.selectedOptions[0].cloneNode(true));
        Object.assign(natural.style, { width: "auto", maxWidth: "none", position: "fixed" });
        select.after(natural);
        if (natural.offsetWidth > select.offsetWidth + 1) clipped.push(natural.textContent);
        natural.remove();
    }
    return clipped;
}"""


@pytest.mark.parametrize(
    ("language", "device"), [("pl", SMALL_PHONE), ("ru", SMALL_PHONE), ("ru", LAPTOP)], ids=["pl", "ru", "ru-laptop"]
)
def test_no_text_is_clipped_on_the_main_screens(room, server, language, device):
    links, clipped = server.demo("street"), {}
    gm, player = room.gm(links, device), room.player(links["sides"]["Smugglers"], device=device)
    table = gm.page.url

    def look(seat, screen):
        if words := seat.page.evaluate(CLIPPED):
            clipped[screen] = words

    for role, seat in (("gm", gm), ("player", player)):
        seat.page.context.add_cookies([{"name": "django_language", "value": language, "url": room.url}])
        seat.page.reload()
        expect(seat.live()["html"]).to_have_attribute("lang", language)
        expect(seat["#card h2"]).to_be_visible()
        look(seat, f"{role}: table")
        assert seat[".controls"].bounding_box()["height"] < 60, "the map's buttons have wrapped"
        seat["#chat select"].evaluate("(select) => (select.value = 'gm')")
        seat["#menu > summary"].click()
        look(seat, f"{role}: menu")
        seat.page.keyboard.press("Escape")

    captain = player.unit("The Captain")
    pointing = player.page.touchscreen.tap if device is SMALL_PHONE else player.page.mouse.move
    pointing(*player.cell(captain["col"] + 2, captain["row"]))
    expect(player["#tip"]).to_be_visible()
    look(player, "route")
    for tab, shown in (("draw", "#tool-select"), ("settings", "#picture-settings")):
        gm[f".tabs [href='#{tab}']"].click()
        expect(gm[shown]).to_be_visible()
        look(gm, tab)
    for url in (room.url, f"{room.url}/new/", f"{table}report/", f"{table}print/?last_row=4", f"{table}replay/"):
        gm.page.goto(url)
        gm["#menu > summary"].click()
        look(gm, url.removeprefix(table))
    assert not clipped, str(clipped)
