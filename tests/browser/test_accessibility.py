"""axe-core on every page, in both themes."""

import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.formats.maps.files import as_file, cottage
from tests.formats.maps.houses import manor
from tests.support.server import Server, Visitor

TEMPLATES = Path(__file__).resolve().parents[2] / "templates"
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
COLOURS = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
RUN = """async (runOnly) => (await axe.run({ runOnly, resultTypes: ["violations"] })).violations.flatMap(
    ({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`))"""


def page_templates():
    """Those that extend another, and that none extends."""
    parents = {
        path.relative_to(TEMPLATES).as_posix(): match[1]
        for path in TEMPLATES.rglob("*.html")
        if (match := re.search(r'{% extends "(.*?)"', path.read_text()))
    }
    return set(parents) - set(parents.values())


class Audit:
    def __init__(self):
        self.script, self.violations, self.covered = Axe().axe_script, [], set()

    def look(self, seat, template):
        page = seat.page
        page.wait_for_load_state()
        if not page.evaluate("() => 'axe' in window"):
            page.evaluate(self.script)
        for theme, rules in (("dark", COLOURS), ("light", WCAG)):
            page.emulate_media(color_scheme=theme, reduced_motion="reduce")
            expect(seat["html"]).to_have_attribute("data-theme", theme)
            self.violations += [f"{template}, {theme}: {each}" for each in page.evaluate(RUN, rules)]
        self.covered.add(template)

    def visit(self, seat, url, template):
        assert seat.page.goto(url).status == (404 if template == "pages/error.html" else 200), url
        self.look(seat, template)


def test_no_page_breaks_wcag_and_no_page_is_left_out(room, server, tmp_path):
    audit, links = Audit(), server.demo("street")
    table = f"{room.url}/battles/{links['battle']}/"

    phone = room.open(links["sides"]["Smugglers"], PHONE)
    audit.look(phone, "pages/join.html")
    phone.page.get_by_label("Your name").fill("Player")
    phone.click("Take a seat")
    expect(phone.live()["#card h2"]).to_be_visible()
    audit.look(phone, "table/page.html")
    phone["#menu > summary"].click()
    phone.click("Your personal link")
    audit.visit(phone, phone["dialog input[readonly]"].input_value(), "pages/return.html")
    audit.visit(phone, f"{table}rename/", "pages/rename.html")
    audit.visit(phone, f"{room.url}/nowhere/", "pages/error.html")
    with Server(tmp_path, env={"SKIRMISH_URL": "http://127.0.0.1", "SKIRMISH_SIGNUP": "1"}) as shared:
        audit.visit(phone, f"{shared.url}/sign-in/", "pages/sign_in.html")
        audit.visit(phone, f"{shared.url}/sign-up/", "pages/sign_up.html")

    gm = room.open(links["sign_in"])
    audit.look(gm, "pages/sign_in_link.html")
    gm.click("Sign in")
    expect(gm[".tiles"]).to_be_visible()
    gm["#menu > summary"].click()
    audit.look(gm, "pages/battles.html")
    gm["#upload input"].set_input_files({"name": "a.dd2vtt", "mimeType": "text/plain", "buffer": as_file(cottage())})
    expect(gm["#preview"]).to_contain_text("1 window")
    audit.look(gm, "pages/import.html")
    house = Visitor(server, server.demo()).as_gm()
    page = house.upload(f"{house.table}house/upload/", ("manor.json", as_file(manor()))).json()["preview"]
    placing = room.open(page, cookies=house.http.cookies.jar)
    expect(placing["#preview"]).not_to_have_attribute("aria-busy", "true")
    audit.look(placing, "pages/import_house.html")
    for url, template in {
        f"{room.url}/new/": "pages/new_battle.html",
        f"{room.url}/library/monastyr/": "library/library.html",
        f"{room.url}/library/monastyr/new/squad/": "library/unit.html",
        f"{table}save-units/": "library/save.html",
        f"{table}report/": "report/report.html",
        f"{table}survivors/": "report/survivors.html",
        f"{table}forecast/": "forecast/page.html",
        f"{table}balance/": "forecast/balance.html",
        f"{table}recap/": "table/recap.html",
        f"{table}print/?last_col=8&last_row=8": "print/pages.html",
        f"{table}print/cards/": "print/cards.html",
        f"{table}replay/": "table/replay.html",
    }.items():
        audit.visit(gm, url, template)

    look_at_a_campaign(audit, gm, phone, room.url, links["battle"])
    assert audit.violations == []
    assert audit.covered == page_templates() | {"library/unit.html"}


def look_at_a_campaign(audit, gm, phone, url, battle):
    audit.visit(gm, f"{url}/campaigns/new/?battle={battle}", "campaigns/new.html")
    gm.click("Start the campaign")
    page = gm.page.url
    gm.click("Invite")
    link = gm["#dialog input[readonly]"].first.input_value()
    audit.look(gm, "campaigns/page.html")
    gm.click("Close")
    gm.click("Handouts")
    expect(gm[".new-handout"]).to_be_visible()
    audit.look(gm, "campaigns/page.html")
    audit.visit(gm, f"{page}roster/new/hero/", "campaigns/unit.html")
    audit.visit(gm, link, "campaigns/join.html")
    gm.click("Player")
    audit.look(gm, "campaigns/asked.html")
    phone.page.goto(link)
    audit.visit(phone, f"{page}hero/", "campaigns/heroes.html")
    gm.page.goto(f"{url}/campaigns/new/")
    gm.page.get_by_label("Name").fill("Empty")
    gm.click("Start the campaign")
    gm.click("Invite")
    audit.visit(phone, gm["#dialog input[readonly]"].last.input_value(), "campaigns/waiting.html")


def test_no_tab_or_dialog_of_the_table_breaks_wcag(room, server):
    audit, gm = Audit(), room.gm(server.demo("standoff"))
    gm.page.get_by_text("Declare for Agent").first.click()
    gm["#queue"].get_by_role("button", name="Gunner").click()
    expect(gm["#card h2"]).to_be_visible()
    audit.look(gm, "play")
    for key, dialog in (("?", "#keys"), ("l", "#sightings"), ("", "#dialog")):
        gm.page.keyboard.press(key) if key else gm.click("Invite")
        expect(gm[dialog]).to_be_visible()
        audit.look(gm, dialog)
        gm.click("Close")
    for tab, shown in (("Draw", "#tool-select"), ("Settings", "#picture-settings")):
        gm.tab(tab)
        expect(gm[shown]).to_be_visible()
        audit.look(gm, tab)
    assert audit.violations == []

    gm["aside"].evaluate("(aside) => aside.append(document.createElement('button'))")
    audit.look(gm, "with a nameless button")
    assert "button-name" in audit.violations[0]
