"""Two evenings of a campaign, with the players behind a proxy and the GM on loopback."""

from playwright.sync_api import expect

from tests.browser.seats import LAN_HOST, LAPTOP, PHONE, Room, at_most
from tests.formats.maps.files import picture
from tests.support.server import Server
from tests.support.tunnels import Proxy

AFAR = {"ignore_https_errors": True}


def start_a_campaign(room, server):
    """From the tavern, with a second battle prepared. Returns the GM and the two links."""
    gm = room.signed_in(server.demo()["sign_in"])
    gm.tab("New campaign")
    gm.page.get_by_label("Name").fill("The long road")
    gm.page.get_by_label("First battle").select_option(index=1)
    gm.click("Start the campaign")
    gm.tab("New battle")
    gm.page.get_by_label("Name", exact=True).fill("Cellar")
    gm.click("Create and draw")
    gm.live().tab("Play")
    expect(gm.page.get_by_text("The group is not here.")).to_be_visible()
    gm.click("Invite")
    expect(gm["#dialog input[readonly]"]).to_have_count(2)
    return gm, [each.input_value() for each in gm["#dialog input[readonly]"].all()]


def joins(room, link, name, hero, device):
    player = room.open(link, device | AFAR)
    player.page.get_by_label("Your name").fill(name)
    player.click("Take a seat")
    player.click(f"Pick: {hero}")
    return player.live()


def from_the_menu(seat, entry):
    seat["#menu > summary"].click()
    seat["#menu"].get_by_text(entry, exact=True).click()


def test_two_players_join_once_and_play_two_battles_across_a_restart(browser, tmp_path):
    with (
        Proxy(LAN_HOST, tmp_path) as proxy,
        Server(tmp_path / "data", options=("--public-url", proxy.url)) as server,
        Room(browser, server) as room,
    ):
        proxy.upstream = server.port
        gm, (link, tv_link) = start_a_campaign(room, server)
        assert link.startswith(proxy.url)
        ann, bob = joins(room, link, "Ann", "Fighter", LAPTOP), joins(room, link, "Bob", "Ranger", PHONE)
        tv = room.spectator(tv_link, LAPTOP | AFAR)
        expect(gm["#members .seat"]).to_have_count(2)
        gm.page.goto(ann.page.url.replace(proxy.url, server.url).partition("?")[0])
        ann["#card > div > .offers [name=amount]"].fill("-3")
        ann.does(lambda: ann.page.keyboard.press("Enter"))
        wounded = ann.unit("Fighter")["sheet"]["numbers"]["hp"]
        ann.presses("End turn")

        from_the_menu(gm.live(), "Handouts")
        gm["#dialog"].get_by_label("Text").fill("Meet me below.")
        gm["#dialog"].get_by_label("Picture").set_input_files(
            {"name": "Note.png", "mimeType": "image/png", "buffer": picture()}
        )
        gm.click("Show")
        for seat in (ann, bob, tv):
            expect(seat["#dialog .handout"]).to_contain_text("Meet me below.")
        gm.click("Put away")
        expect(tv["#dialog"]).to_be_hidden()
        gm.page.keyboard.press("Escape")
        gm.does(lambda: from_the_menu(gm, "End the battle"))

        bob.page.goto("about:blank")
        server.kill()
        server.start()
        bob.page.goto(link)
        with at_most(gm, 4):
            gm.tab("Go on with the campaign")
            gm.click("Bring everyone here")
            for seat in (gm, ann, bob, tv):
                expect(seat["#heading h1"]).to_have_text("Cellar")
        expect(tv["body.tv"]).to_be_visible()
        assert ann.live().unit("Fighter")["sheet"]["numbers"]["hp"] == wounded
        gm.live().presses("Start the battle")
        for _turn in range(len(units := gm.state()["units"])):
            if (acting := next(each for each in gm.state()["units"] if each["acting"]))["name"] == "Fighter":
                break
            gm.presses("End turn")
        assert [seat.live().unit("Fighter")["can_act"] for seat in (ann, bob)] == [True, False]
        ann.caught_up().moves_to(acting["col"] + len(units), acting["row"] + 1)
        from_the_menu(bob, "Handouts")
        expect(bob["#dialog .handouts"]).to_contain_text("Note")

        again = room.open(link, PHONE | AFAR)
        again.click("Ann")
        expect(gm[".seat-request"]).to_contain_text(again[".request-code"].inner_text())
        gm.click("Let them in")
        expect(again[".seat-name"]).to_have_text("Ann")
        assert "Traceback" not in server.log


def test_an_open_page_changes_sides_with_the_party(browser, own_server):
    with Room(browser, own_server) as room:
        change_sides(room, own_server.demo())


def change_sides(room, links):
    gm, player = room.gm(links), room.player(links["sides"]["Adventurers"], device=PHONE)
    gm.page.goto(f"{room.url}/campaigns/new/?battle={links['battle']}")
    gm.click("Start the campaign")
    gm.page.get_by_text("Wrong side?").click()
    gm.page.get_by_label("The party plays").select_option(label="Lantern Gang")
    gm.click("Change sides")
    expect(player["#units"]).to_contain_text("Cutthroat")
    pushed = player["#units > *"].evaluate_all("all => all.map(each => each.id)")
    player.page.reload()
    assert player.live()["#units > *"].evaluate_all("all => all.map(each => each.id)") == pushed
