"""Brawl: everyone acts once a round, in any order, and a punch costs its target a life."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated

from skirmish import api
from skirmish.api import _

PUNCHED = api.Wording("brawl-punched", _("%(unit)s punches %(target)s"))


@dataclass(frozen=True)
class Sheet(api.Versioned):
    lives: int = 2


def sheet_of(unit):
    return unit.sheet_as(Sheet)


@dataclass(frozen=True, kw_only=True)
class AddBrawler(api.Recruit):
    verb = "add-unit"

    def run(self, context):
        self.enlist(context, Sheet())


@dataclass(frozen=True, kw_only=True)
class Punch(api.Command):
    verb = "punch"
    for_players = True

    unit: api.UnitId
    target: Annotated[str, api.Ref(_("Target"))]

    def check(self, context):
        unit, target = context.acting_unit(self.unit), context.unit(self.target)
        if context.state.distance(unit, target) > 1.5:
            raise api.Refusal("too-far", _("Too far."))

    def run(self, context):
        unit, target = context.unit(self.unit), context.unit(self.target)
        context.put(replace(target, sheet=api.to_json(Sheet(max(0, sheet_of(target).lives - 1)))))
        context.tell(PUNCHED, unit=unit, target=target)
        context.state.ruleset.end_turn(context, unit)


class BrawlRoster(api.Roster):
    columns = (api.Column("lives", api.Whole(_("Lives"), 0, 9), "Lives"),)

    def sheet(self, data):
        return api.from_json(data, Sheet)

    def read(self, cells):
        return Sheet(**cells)

    def write(self, sheet):
        return asdict(sheet)

    def rested(self, sheet):
        return sheet

    def healed(self, sheet):
        return Sheet()

    def casualties(self, sheet):
        return api.Casualties(wounded=0, out=int(not sheet.lives))

    def card(self, sheet, house_rules):
        return api.Card(condition="", stats=((_("Lives"), sheet.lives),), tracks=())


class BrawlTactics(api.Tactics):
    fights = True

    def orders(self, situation):
        yield from (Punch(unit=situation.unit.id, target=enemy.id) for enemy in situation.foes)
        yield from api.advance(situation)


def stage_alley(chance, say):
    stage = api.Stage(api.Battle(name=say(_("Alley")), ruleset="brawl", cols=8, rows=8), chance)
    for col, name in enumerate(("Red", "Blue")):
        stage.unit(AddBrawler(name=name, side=stage.side(name), col=col, row=0))
    stage.do(api.Start())
    return stage


class Brawl(api.Ruleset):
    key = "brawl"
    title = _("Brawl")
    summary = _("Two lives each.")
    commands = (AddBrawler, Punch)
    roster = BrawlRoster()
    tactics = BrawlTactics()
    examples = (api.Example("alley", _("Alley"), _("One against one."), stage_alley),)

    def show_sheet(self, state, unit, *, is_open):
        return sheet_of(unit) if is_open else None

    def is_down(self, unit):
        return not sheet_of(unit).lives

    def end_turn(self, context, unit):
        api.give_turn(context, *(each for each in context.state.turn.acting if each != unit.id))

    def settle(self, context):
        turn = context.state.turn
        standing = [unit.id for unit in api.in_the_order(context.state) if not self.is_down(unit)]
        waiting = tuple(each for each in turn.acting if each in standing)
        if turn.phase == "play" and standing and not waiting:
            if turn.number:
                api.next_round(context)
            api.give_turn(context, *standing)
        elif waiting != turn.acting:
            api.give_turn(context, *waiting)

    def queue(self, known):
        for unit in known.units:
            status = "acting" if unit.id in known.state.turn.acting else "acted"
            yield api.QueueEntry(unit.id, unit.name, unit.side, status, unit.id)

    def recruit_actions(self, context):
        command = AddBrawler(name="", side=context.state.sides[0].id, col=0, row=0)
        yield api.offer(context, command, _("Unit"), ask=("name", "side"), options={"side": api.side_options(context)})

    def unit_actions(self, context, unit):
        for enemy in (each for each in context.known.units if each.side != unit.side):
            yield api.offer(context, Punch(unit=unit.id, target=enemy.id), _("Punch %(name)s", name=enemy.name))
