"""The catalogue of drawings for objects. Each has a symbol in `templates/map/drawings.html`."""

from typing import Literal, NamedTuple

from skirmish.rules.words import Phrase, _, pgettext

DrawingKind = Literal[
    "", "table", "round-table", "chair", "bench", "bed", "chest", "shelves", "hearth", "rug", "barrel", "crate",
    "sacks", "hay", "logs", "cart", "van", "boat", "well", "stall", "campfire", "tree", "bush", "rock", "pillar",
    "lever",
]  # fmt: skip


class Drawing(NamedTuple):
    """What an object is called, and the size in cells and the solidity that the editor suggests for it."""

    title: Phrase
    length: int = 1
    width: int = 1
    blocks: bool = True


DRAWINGS: dict[DrawingKind, Drawing] = {
    "": Drawing(_("Object"), blocks=False),
    "table": Drawing(pgettext("furniture", "Table"), 2),
    "round-table": Drawing(_("Round table")),
    "chair": Drawing(_("Chair"), blocks=False),
    "bench": Drawing(_("Bench"), 2, blocks=False),
    "bed": Drawing(_("Bed"), 2, blocks=False),
    "chest": Drawing(pgettext("furniture", "Chest")),
    "shelves": Drawing(_("Shelves"), 2, blocks=False),
    "hearth": Drawing(_("Hearth"), 2),
    "rug": Drawing(_("Rug"), 3, 2, blocks=False),
    "barrel": Drawing(_("Barrel")),
    "crate": Drawing(_("Crate")),
    "sacks": Drawing(_("Sacks"), blocks=False),
    "hay": Drawing(_("Hay"), blocks=False),
    "logs": Drawing(_("Logs"), 2),
    "cart": Drawing(_("Cart"), 2),
    "van": Drawing(_("Van"), 4, 2),
    "boat": Drawing(_("Boat"), 3, blocks=False),
    "well": Drawing(_("Well")),
    "stall": Drawing(_("Stall"), 2, 2),
    "campfire": Drawing(_("Campfire"), blocks=False),
    "tree": Drawing(_("Tree"), 3, 3, blocks=False),
    "bush": Drawing(_("Bush"), blocks=False),
    "rock": Drawing(_("Rock")),
    "pillar": Drawing(_("Pillar")),
    "lever": Drawing(_("Lever"), blocks=False),
}
