"""Old programs. Each runs in a process of its own, since old names, once asked for, stay for the life of a process."""

import pkgutil
import runpy
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from random import Random

from tests.compat.released import PURE, WITH_DJANGO

PROGRAMS = Path(__file__).parents[1] / "kept" / "v1" / "programs"


def _import(modules):
    for module, names in modules:
        exec(f"from skirmish.{module} import {', '.join(names.split())}", {})


def _set_up_django():
    import django

    django.setup()


def imports_in_order():
    _import(PURE.items())
    assert "django" not in sys.modules
    _set_up_django()
    _import(WITH_DJANGO.items())


def imports_in_reverse():
    _set_up_django()
    _import(reversed((PURE | WITH_DJANGO).items()))


def every_forwarded_name_exists():
    from skirmish import compat

    _set_up_django()
    for name, moved in compat.MODULES.items():
        names = {}
        exec(f"from skirmish.{name} import *", names)
        assert names.keys() >= moved.renamed.keys(), name
    assert not hasattr(import_module("skirmish.rules.table"), "Chair")


def the_project_uses_no_old_name():
    import skirmish
    from skirmish.rules.engine.command import Command

    _set_up_django()
    for module in pkgutil.walk_packages(skirmish.__path__, "skirmish."):
        if not module.name.endswith(("__main__", "postgresql.base")):
            import_module(module.name)
    assert not hasattr(Command.check, "__wrapped__")
    import_module("skirmish.rules.table").Table  # noqa: B018
    assert hasattr(Command.check, "__wrapped__")


def the_benchmark_town():
    from skirmish.formats.battle_file import read_battle_file

    program = runpy.run_path(str(PROGRAMS / "town.py"))
    state = program["town"](4)
    assert len({turn.unit for turn in program["turns"](state, 4)}) == 4
    assert read_battle_file(program["as_file"](state)).chronicle.state.units == state.units


def _town():
    return runpy.run_path(str(PROGRAMS / "town.py"))["town"](4)


def attributes_and_keywords():
    from skirmish.formats.chronicle import Chronicle
    from skirmish.rules.autopilot.searching import Search
    from skirmish.rules.autopilot.situation import Situation
    from skirmish.rules.battle import Agenda
    from skirmish.rules.choices import Choices
    from skirmish.rules.offers import Offer, allowed, offer
    from skirmish.rules.state import State
    from skirmish.rules.table import Table
    from skirmish.rules.workbench import Workbench

    from skirmish.formats.battle_file import BattleFile
    from skirmish.rules.actor import THE_GM
    from skirmish.rules.commands.play import EndTurn

    state = _town()
    table, unit = Table(state, THE_GM), state.units[state.turn.acting[0]]
    assert state.agenda is state.all(Agenda)["agenda"]
    assert State.of(state.ruleset, state, survey=state.survey).field is state.field
    assert len(list(state.ruleset.queue(outlook=table.outlook))) == 4
    assert state.ruleset.gait(unit).uses_windows
    assert "adjust-hp" in [each.verb for each in state.ruleset.unit_offers(table=table, unit=unit)]
    assert "end-turn" in [each.verb for each in Choices(state, THE_GM).unit_offers(unit.id)]
    assert Workbench(state, THE_GM).recruit_offers()[0].blanks[0].name == "name"

    EndTurn(unit=unit.id).check(table=table)
    assert allowed(offers=[offer(table=table, command=EndTurn(unit=unit.id), label="End")])
    assert replace(Offer("verb", "Label", blanks=(1,)), blanks=(2,)).blanks == (2,)
    assert BattleFile(chronicle=Chronicle(state, ()), pictures={}).chronicle.state is state
    situation = Situation(state, unit, Search())
    assert situation.table.outlook is situation.outlook
    assert situation.outlook.viewpoint == unit.side


def overridden_hooks():
    from skirmish.rules.autopilot.tactics import Tactics
    from skirmish.rules.choices import Choices
    from skirmish.rules.freeform.ruleset import Freeform
    from skirmish.rules.offers import Offer
    from skirmish.rules.state import State

    from skirmish.rules.actor import THE_GM
    from skirmish.rules.movement import going_for

    class Hasty(Tactics):
        most_rounds = 5

    class Clumsy:
        def gait(self, unit):
            return replace(super().gait(unit), uses_windows=False)

    class Variant(Clumsy, Freeform):
        def unit_offers(self, table, unit):
            yield from super().unit_offers(table, unit)
            yield Offer("dance", "Dance")

    state = State.of(Variant(), _town())
    unit = state.fielded[0]
    assert [each.verb for each in Choices(state, THE_GM).unit_actions(unit.id)][-2:] == ["edit-sheet", "dance"]
    assert not going_for(state, unit).gait.uses_windows
    assert (Hasty.max_rounds, Tactics.most_rounds) == (5, Tactics.max_rounds)


def an_added_ruleset():
    """Its package, templates and styles are found as if they lay where the release's manual put them."""
    from django.conf import settings

    import skirmish.rules

    skirmish.rules.__path__.append(str(PROGRAMS / "rules"))
    settings.TEMPLATES[0]["DIRS"].append(PROGRAMS / "templates")
    settings.STATICFILES_DIRS = [*settings.STATICFILES_DIRS, PROGRAMS / "static"]
    _set_up_django()

    from django.core.management import call_command
    from django.test.utils import setup_test_environment
    from skirmish.battles.writing import create
    from skirmish.rules.battle import Battle
    from skirmish.rules.chance import Chance
    from skirmish.rules.homebrew.ruleset import Freeform
    from skirmish.rules.rulesets import RULESETS, new_battle, opposing_sides

    from skirmish.rules.engine import Outcome
    from tests.support.tables import Party, new_gm

    RULESETS["homebrew"] = Freeform()
    setup_test_environment()
    call_command("migrate", verbosity=0)
    battle, chance = Battle(name="Home", ruleset="homebrew", fog=False, real_dice=True), Chance(Random(1))
    party = Party(create(new_gm(), Outcome(new_battle(battle, opposing_sides(battle, ["A", "B"], chance), chance))))
    _play(party)


def _play(party):
    gm = party.gm
    gm.do("add-unit", name="Ann", side=party.sides[0], col=1, row=1)
    gm.do("add-unit", name="Bob", side=party.sides[1], col=9, row=1, initiative=5)
    ann = party.id_of("Ann")
    party.blue.do("roll-initiative", unit=ann)
    party.blue.do("answer", question=party.blue.state()["questions"][0]["id"], answer="17")
    gm.do("start")
    party.blue.do("move", unit=ann, col=4, row=1)
    party.blue.do("adjust-hp", unit=ann, by=-3)
    party.blue.do("end-turn", unit=ann)
    party.red.do("end-turn", unit=party.id_of("Bob"))

    page = party.blue.get().content.decode()
    assert "goes from 10 to 7 hit points" in page
    assert "Round 2" in page
    assert "health-track" in page
    assert "css/rulesets/homebrew" in page
    card = party.blue.get("card/", unit=ann).content.decode()
    assert "Hit points" in card
    assert "adjust-hp" in card
    assert "Home" in gm.client.get("/").content.decode()


if __name__ == "__main__":
    globals()[sys.argv[1]]()
