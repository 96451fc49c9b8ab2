"""Language and theme."""

from playwright.sync_api import expect

from tests.browser.seats import LAPTOP


def test_the_theme_follows_the_system_until_one_is_chosen(room):
    visitor = room.open("/sign-in/", LAPTOP | {"color_scheme": "dark"})
    expect(visitor["html"]).to_have_attribute("data-theme", "dark")
    visitor.page.emulate_media(color_scheme="light")
    expect(visitor["html"]).to_have_attribute("data-theme", "light")
    visitor["#menu > summary"].click()
    visitor.click("Dark")
    visitor.page.reload()
    expect(visitor["html"]).to_have_attribute("data-theme", "dark")


def test_choosing_a_language_comes_back_to_the_same_tab_of_the_table(room):
    gm = room.gm(room.server.demo())
    gm.tab("Draw")
    gm.speaks("pl")
    expect(gm["body"]).to_have_attribute("data-tab", "draw")
