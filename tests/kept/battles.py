"""Battles with some of everything that is stored."""

import io
import re

from PIL import Image

from tests.support.server import Visitor

IN_MID_QUESTION = ("tavern", "street", "standoff")
CALLS_FOR_DICE = {
    "freeform": ["roll-initiative"],
    "monastyr": ["test-composure"],
    "gurps": ["reveal-declarations", "roll-contest"],
}


def play_to_a_question(gm):
    """A picture, a move, an undo and a redo, a line of chat, and then dice that wait to be typed in."""
    gm.http.post(
        f"{gm.table}picture/upload/",
        data={"key": "picture", "revision": 1},
        files={"file": _picture()},
        headers={"X-CSRFToken": gm.http.cookies["csrftoken"]},
    ).raise_for_status()
    unit = next(unit for unit in gm.state()["units"] if not unit["hidden"])
    gm.do("place", unit=unit["id"], col=unit["col"], row=unit["row"] + 1)
    gm.do("undo")
    gm.do("redo")
    gm.post(f"{gm.table}chat/", text="/roll 3d6 for luck", key="chat").raise_for_status()
    gm.do("configure", real_dice="yes")
    unit = next(each for each in gm.state()["units"] if not each["sheet"].get("is_hero"))
    for verb in CALLS_FOR_DICE[gm.state()["ruleset"]]:
        gm.do(verb, unit=unit["id"])
    assert gm.state()["questions"]
    return gm


def raid(gm):
    """The inn, with what the others do not store: explored ground, exploring, a zone, a move, smoke and a noise."""
    captain = gm.unit("The Captain")["id"]
    gm.do("configure", unexplored="yes")
    gm.do("explore")
    gm.do("draw-zone", points="1,21 9,21 9,26 1,26", side=gm.state()["sides"][0]["id"])
    gm.do("place", unit=captain, col=13, row=15)
    gm.do("start")
    gm.do("move", unit=captain, col=13, row=14)
    gm.do("shoot", unit=captain, target=gm.unit("Innkeeper")["id"])
    gm.do("add-area", points="6,24", size_m=2, kind="smoke", rounds=3)
    return gm


def play_a_campaign(gm):
    """From the tavern: a hero with a face and a wound, one left behind, two more battles and a handout."""
    tavern, (fighter, priest) = gm.links["battle"], (gm.unit(name)["id"] for name in ("Fighter", "Priest"))
    page = gm.post("/campaigns/new/", name="Saga", battle=tavern, ruleset="freeform").url.path
    link = re.search(rf"{page}join/[\w-]+/", gm.http.get(f"{page}invite/").text)[0]
    ann = Visitor(gm.server, {"battle": tavern, "sides": {"party": link}}).as_player("party", "Ann")
    ann.post(f"{page}hero/", take=fighter).raise_for_status()
    gm.upload(f"{gm.table}portrait/upload/", _picture(), unit=fighter, key="face", revision=gm.state()["revision"])
    gm.do("adjust-hp", unit=fighter, by=-3)
    gm.do("finish", winner=gm.state()["sides"][0]["id"])
    gm.post(f"{page}roster/units/{priest}/", do="leave")
    blank = {"cols": 20, "rows": 20, "cell_m": 1, "grid_kind": "square", "move_limit_m": 15, "sides": "Heroes\nRats"}
    cellar, _attic = (
        gm.post(f"/new/?campaign={page.split('/')[2]}", name=name, ruleset="freeform", **blank).url.path.split("/")[2]
        for name in ("Cellar", "Attic")
    )
    gm.post(f"{page}battles/{cellar}/bring/").raise_for_status()
    gm.upload(f"{page}handouts/upload/", ("Dream.png", _picture())).raise_for_status()
    return {"page": page, "players": link, "battle": cellar}


def _picture():
    Image.new("RGB", (40, 30), "tan").save(picture := io.BytesIO(), "PNG")
    return picture.getvalue()


def outline(gm):
    """What a later version must still find, whatever it has added."""
    state = gm.state()
    return {
        "revision": state["revision"],
        "round": state["round"],
        "units": [[unit[key] for key in ("id", "name", "side", "col", "row", "move_left")] for unit in state["units"]],
        "questions": [question["id"] for question in state["questions"]],
        "buildings": len(state["plan"]["buildings"]),
    }
