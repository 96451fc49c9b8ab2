"""The victory card."""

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
