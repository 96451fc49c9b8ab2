"""The layers that change as units move: tokens, last-seen markers and fog."""

from skirmish.rules.perspective import Perspective
from skirmish.web.live.frames import Layer, Part
from skirmish.web.presenters.plan import Paper

ARTICLES = {"the", "a", "an"}
ROMAN_LETTERS = set("IVX")


def initials(name: str) -> str:
    """What goes on a token: "Watch II" is II, "Orc 3" is O3, "The Captain" is C."""
    words = name.split()
    words = [word for word in words if word.lower() not in ARTICLES or word is words[-1]]
    first, last = words[0], words[-1]
    if len(words) > 1 and len(last) <= 3:
        if last.isdigit():
            return f"{first[0].upper()}{last}"[-3:]
        if set(last) <= ROMAN_LETTERS or len(last) == 1:
            return last
    return "".join(word[0] for word in words[:2]).upper()


def token_layers(perspective: Perspective) -> list[Layer]:
    setting, vistas = perspective.setting, perspective.vistas
    paper = Paper(setting.grid)
    common = {"paper": paper, "measure": setting.measure, "template": f"rulesets/{setting.ruleset}/token.html"}
    # By id, so that renaming a unit does not reorder the layer. Passengers are painted over their carriers.
    units = sorted(perspective.units.values(), key=lambda unit: (bool(unit.carrier), unit.id))
    layers = {
        "vistas": [
            Part("vista-{}-{}-{}".format(*post), "map/vista.html", {"rings": rings})
            for post, rings in (vistas or {}).items()
        ],
        "fog": [] if vistas is None else [Part("shade", "map/fog.html", {"paper": paper})],
        "markers": [
            Part(
                f"marker-{marker.unit}",
                "map/marker.html",
                {
                    "paper": paper,
                    "marker": marker,
                    "centre": setting.grid.centre(marker.position),
                    "side": perspective.sides[marker.side],
                    "initials": initials(marker.name),
                },
            )
            for marker in perspective.markers
        ],
        "units": [
            Part(f"unit-{unit.id}", "map/unit.html", {**common, "unit": unit, "initials": initials(unit.name)})
            for unit in units
        ],
    }
    return [Layer(name, parts, is_svg=True) for name, parts in layers.items()]
