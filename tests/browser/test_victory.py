"""The TV's camera and dice, and the victory card."""

from playwright.sync_api import expect

from tests.support.server import Visitor


def test_the_victory_card_names_the_winner_and_goes_when_dismissed_or_undone(room, server):
    links = server.demo("street")
    gm, tv = Visitor(server, links).as_gm(), room.spectator(links["spectator"] + "#tv")
    card, watch = tv["#victory-card"], gm.state()["sides"][1]["id"]
    gm.do("finish", winner=watch)
    expect(card.get_by_role("heading")).to_have_text("Victory: Watch")
    assert "Victory: Watch</h2>" in gm.http.get(f"{gm.table}report/").text
    card.get_by_label("Close").click()
    expect(card).to_be_hidden()
    gm.do("undo")
    expect(card).to_have_count(0)
    gm.do("redo")
    expect(card).to_be_visible()


def test_the_tv_shows_both_ends_of_a_shot_with_its_dice_and_odds(room, server):
    links = server.demo("street")
    gm, tv = Visitor(server, links).as_gm(), room.spectator(links["spectator"] + "#tv")
    expect(tv.token("The Captain")).to_be_in_viewport()
    expect(tv.token("Watch A")).not_to_be_in_viewport()
    gm.do("shoot", unit=gm.unit("The Captain")["id"], target=gm.unit("Watch A")["id"])
    shot = tv[".throw"].filter(has_text="The Captain shoots")
    expect(shot).to_be_visible()
    expect(shot.locator(".die")).to_have_count(3)
    expect(shot.locator(".odds")).to_contain_text("%")
    for name in ("The Captain", "Watch A"):
        expect(tv.token(name)).to_be_in_viewport(ratio=1)
