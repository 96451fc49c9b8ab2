"""The autopilot's tactics: a unit makes one saved attack a turn, the one that should hurt most."""

import math
from collections.abc import Iterator
from dataclasses import replace

from skirmish.api import (
    Command,
    Json,
    Situation,
    State,
    Tactics,
    Unit,
    advance,
    fall_back,
    from_json,
    move_left_m,
    take_cover,
    to_json,
)
from skirmish.rulesets.freeform.commands.saved_attacks import UseAttack
from skirmish.rulesets.freeform.danger import carries_to, chance_to_hit, fighting_attacks, range_of
from skirmish.rulesets.freeform.order import order_of
from skirmish.rulesets.freeform.rolls import mean_of
from skirmish.rulesets.freeform.sheet import SavedAttack, Sheet, sheet_of

MAX_TARGETS = 6
# What is taken for the defence of an enemy whose sheet is closed.
USUAL_DEFENCE = 12


class FreeformTactics(Tactics):
    fights = True

    def can_fight(self, state: State) -> bool:
        return any(map(fighting_attacks, state.fielded))

    def orders(self, situation: Situation) -> Iterator[Command]:
        unit = situation.unit
        if unit.id in situation.state.standing and not _has_attacked(situation):
            yield from self.attacks(situation)
            yield from advance(situation)

    def wise_orders(self, situation: Situation) -> Iterator[Command]:
        """One that can only shoot steps away from an enemy beside it. Any that shoots first looks for cover."""
        state, unit, attacks = situation.state, situation.unit, fighting_attacks(situation.unit)
        if (range_m := range_of(unit)) and situation.foes and not (unit.spent_m or _has_attacked(situation)):
            is_pressed = state.in_contact(unit, situation.foes[0], situation.known.shut)
            if is_pressed and all(each.range_m for each in attacks):
                yield from fall_back(situation, situation.foes, min(range_m, move_left_m(state, unit)) / 2)
            elif not is_pressed:
                yield from take_cover(situation, range_m, move_left_m(state, unit))
        yield from self.orders(situation)

    def attacks(self, situation: Situation) -> Iterator[Command]:
        unit = situation.unit
        worths = {
            UseAttack(unit=unit.id, target=foe.id, attack=attack.name): _worth(situation, attack, foe)
            for foe in situation.foes[:MAX_TARGETS]
            for attack in fighting_attacks(unit)
            if carries_to(situation.known, unit, attack, foe)
        }
        return iter(sorted(worths, key=lambda each: -worths[each]))

    def reinforcement(self, state: State, model: Unit) -> Json:
        """It acts when its model does."""
        fresh, own = from_json(super().reinforcement(state, model), Sheet), from_json(model.sheet, Sheet)
        return to_json(replace(fresh, initiative=own.initiative, group=own.group))

    def weakened(self, sheet: Json, share: float) -> Json:
        whole = from_json(sheet, Sheet)
        return to_json(replace(whole, hp=math.ceil(whole.hp * share), max_hp=math.ceil(whole.max_hp * share)))


def _has_attacked(situation: Situation) -> bool:
    return situation.unit.id in order_of(situation.state).attacked


def _worth(situation: Situation, attack: SavedAttack, foe: Unit) -> float:
    """The damage to be expected, and more against an enemy who is seen to be hurt, and so nearer to falling."""
    is_open = situation.known.reads_sheets_of(foe.side)
    chance = chance_to_hit(attack, sheet_of(foe).defence if is_open else USUAL_DEFENCE)
    left = situation.state.ruleset.show_health(situation.state, foe, is_open=is_open).share
    return (0.5 if chance is None else chance) * mean_of(attack.damage) / math.sqrt(left)
