"""A double click is one act, and quick play is still quick."""

import pytest
from playwright.sync_api import expect

from tests.browser.modules import page_module
from tests.browser.seats import PHONE


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def commands_sent(seat):
    sent = []
    seat.page.on("request", lambda request: "/commands/" in request.url and sent.append(request.post_data_json))
    return sent


@pytest.fixture
def gm(room, links):
    return room.gm(links)


def test_a_second_click_on_end_turn_does_not_end_the_next_units_turn(gm):
    # Clicks whatever lies under the pointer at the worst moment: just as the next unit's card comes.
    gm.page.evaluate(
        """([x, y]) => {
            const first = document.querySelector("#card > div").id;
            const watch = new MutationObserver(() => {
                if (document.querySelector("#card > div").id === first) return;
                watch.disconnect();
                setTimeout(() => document.elementFromPoint(x, y).click());
            });
            watch.observe(document.querySelector("#card"), { childList: true, subtree: true, attributes: true });
        }""",
        spot := middle(gm.page.get_by_role("button", name="End turn")),
    )
    sent, first = commands_sent(gm), gm["#card h2 .name"].inner_text()
    gm.does(lambda: gm.page.mouse.dblclick(*spot))
    expect(gm["#card h2 .name"]).not_to_have_text(first)
    gm.presses("End turn")
    assert len({each["unit"] for each in sent}) == len(sent) == 2


def test_small_steps_repeat_and_one_failure_does_not_stop_later_commands(gm):
    gm.page.evaluate(page_module("core/commands.js") + ".then(({ send }) => send({ command: 'x' })).catch(() => {})")
    start = gm.state()["revision"]
    gm.page.get_by_role("button", name="−1 HP").dblclick()
    expect(gm["body"]).to_have_attribute("data-revision", str(start + 2))


def test_a_command_given_again_after_every_answer_was_lost_keeps_its_key(gm):
    sent = commands_sent(gm)
    gm.page.route("**/commands/*", lambda route: route.abort())
    gm.click("End turn")
    expect(gm["#refusal"]).to_be_visible()
    gm.page.unroute("**/commands/*")
    gm.presses("End turn")
    assert len({each["key"] for each in sent}) == 1


def test_invite_follows_a_player_who_joins_renames_replaces_their_link_and_is_removed(room, links, gm):
    gm.click("Invite")
    player = room.player(links["sides"]["Adventurers"], "Ann", PHONE)
    expect(gm[".seat"]).to_contain_text("Ann")

    player["#menu > summary"].click()
    player.tab("Change your name")
    player.page.get_by_label("Your name").fill("Anna")
    player.click("Save")
    expect(gm[".seat b"]).to_have_text("Anna")

    player.live()["#menu > summary"].click()
    player.click("Your personal link")
    with player.page.expect_websocket():
        player.click("Replace this link")
        expect(player[".offline-note"]).to_be_hidden()
    player.live()

    gm[".seat summary"].click()
    gm.click("Remove it and replace the link")
    expect(player["h1"]).to_have_text("No way in")
    expect(gm[".seat"]).to_have_count(0)


def test_a_replay_keeps_its_step_and_its_viewpoint_in_another_language(gm):
    gm.presses("End turn")
    gm.page.goto(f"{gm.page.url}replay/")
    gm["#view"].select_option("spectators")
    gm["#scrubber"].fill(last := gm["#scrubber"].get_attribute("max"))
    expect(gm["#step"]).to_have_text(last)
    gm.speaks("pl")
    expect(gm["#step"]).to_have_text(last)
    expect(gm["#view"]).to_have_value("spectators")
