"""Battles with some of everything that is stored."""

import io

from PIL import Image

IN_MID_QUESTION = ("tavern", "street", "standoff")
CALLS_FOR_DICE = {
    "freeform": ["roll-initiative"],
    "monastyr": ["test-composure"],
    "gurps": ["reveal-declarations", "roll-contest"],
}


def play_to_a_question(gm):
    """A picture, a move, an undo and a redo, a line of chat, and then dice that wait to be typed in."""
    picture = io.BytesIO()
    Image.new("RGB", (40, 30), "tan").save(picture, "PNG")
    gm.http.post(
        f"{gm.table}picture/upload/",
        data={"key": "picture", "revision": 1},
        files={"file": picture.getvalue()},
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
