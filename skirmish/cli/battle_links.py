"""Prints the links of a battle that `demo` or `import` has added."""

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skirmish.battles.models import Battle


def print_links(battle: "Battle", *, as_json: bool) -> None:
    from skirmish.battles.cache import load
    from skirmish.rules.actor import SPECTATORS
    from skirmish.web.access.links import invitation_paths, sign_in_path

    paths, sign_in = invitation_paths(battle), sign_in_path(battle.owner)
    sides = {side.name: paths[side.id] for side in load(battle).state.sides}
    if as_json:
        print(json.dumps({"battle": battle.uid, "sign_in": sign_in, "sides": sides, "spectator": paths[SPECTATORS]}))
        return
    print(f"Added “{battle.name}”. Its links, to follow the server's address:")
    for name, path in [("GM", sign_in), *sides.items(), ("Spectators", paths[SPECTATORS])]:
        print(f"  {name}: {path}")
