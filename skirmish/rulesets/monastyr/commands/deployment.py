"""Who places whom before the battle."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from skirmish.api import (
    Action,
    Choice,
    Command,
    CommandContext,
    Option,
    Phrase,
    Procedure,
    Question,
    Ref,
    Refusal,
    Side,
    State,
    Unit,
    Wording,
    _,
    cancel,
    in_the_order,
    offer,
    side_options,
)
from skirmish.rulesets.monastyr.dice import attribute_test
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import Placing, order_of, schedule, update_order
from skirmish.rulesets.monastyr.sheet import hero_of, is_hero, on_field

ARRANGED = Wording("monastyr-deployment", _("Deployment: %(placing)s"))
CONTESTED = Wording("monastyr-contest", _("The commanders test Authority. %(placing)s"))

Form = Literal["zones", "gm", "foreseen", "contest", "decided"]
FORMS = {
    "zones": _("Each side places its units in its zone"),
    "gm": _("The GM places everyone"),
    "foreseen": _("A hero foresaw the fight: his side places its units"),
    "contest": _("Both sides are surprised: an Authority contest"),
    "decided": _("As the contest decided"),
}


def deploys(state: State, side: str, unit: Unit) -> Literal["zone", "anywhere"] | None:
    placing = order_of(state).placing
    is_own, has_say = unit.side == side, side == placing.side
    match placing.form:
        case "zones" if is_own:
            return "zone"
        case "foreseen" if is_own and has_say:
            return "anywhere"
        case "advantage" if is_own and side in yet_to_place(state):
            return "zone"
        case "advantage" if is_own and has_say and not yet_to_place(state):
            return "anywhere"
        case "control" if has_say:
            return "anywhere"
    return None


def yet_to_place(state: State) -> list[str]:
    """The sides that lost the contest and must take their places before the winner does."""
    placing = order_of(state).placing
    losers = (side.id for side in state.sides if placing.form == "advantage" and side.id != placing.side)
    return [side for side in losers if side not in placing.ready]


def described(state: State) -> Phrase:
    placing = order_of(state).placing
    side = state.all(Side).get(placing.side)
    if side is None:
        return FORMS["zones" if placing.form == "zones" else "gm"]
    if placing.form == "foreseen":
        return _("%(side)s foresaw the fight, and may stand anywhere", side=side.name)
    if placing.form == "control":
        return _("Full control for %(side)s, who place both sides", side=side.name)
    if yet_to_place(state):
        return _("A decisive advantage for %(side)s: the others take their places first", side=side.name)
    return _("A decisive advantage for %(side)s, who may now stand anywhere", side=side.name)


def deployment_action(context: CommandContext) -> Action:
    """The GM's form. It shows the arrangement in force, so that applying it untouched changes nothing."""
    state, placing = context.state, order_of(context.state).placing
    command = SetDeployment(form=_form_of(placing), side=placing.side or state.sides[0].id)
    forms = [Option(form, label) for form, label in FORMS.items() if form != "decided" or command.form == form]
    options = {"form": forms, "side": side_options(context)}
    shown = offer(context, command, _("Who deploys"), ask=("form", "side"), options=options)
    return replace(shown, notes=(described(state),)) if command.form == "decided" else shown


def _form_of(placing: Placing) -> Form:
    match placing.form:
        case "advantage" | "control":
            return "decided"
        case form:
            return form


def _require_deployment(context: CommandContext) -> None:
    if context.state.turn.phase != "deployment":
        raise Refusal("in-play", _("The battle has already begun."))


def _commanders(state: State) -> tuple[str, ...]:
    """Each side's hero with the best Authority."""
    heroes = sorted(filter(is_hero, in_the_order(state)), key=lambda hero: hero_of(hero).authority)
    best = {hero.side: hero.id for hero in heroes}
    return tuple(best[side.id] for side in state.sides if side.id in best)


@dataclass(frozen=True, kw_only=True)
class SetDeployment(Command):
    verb = "deployment"

    form: Annotated[Form, Choice(_("Who places the units"), FORMS)]
    side: Annotated[str, Ref(_("If foreseen, by"), optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        _require_deployment(context)
        if self.form == "foreseen":
            context.side(self.side)
        if self.form == "contest" and len(_commanders(context.state)) < 2:
            raise Refusal("no-commanders", _("A contest needs a hero on each of two sides."), "form")
        if self.form == "decided" and _form_of(order_of(context.state).placing) != "decided":
            raise Refusal("no-contest", _("No side has won a contest."), "form")

    def run(self, context: CommandContext) -> None:
        for question in context.state.all(Question).values():
            if question.procedure == Contest.kind:
                cancel(context, question)
        if self.form == "contest":
            update_order(context, placing=Placing("gm"))
            schedule(context, Contest(heroes=_commanders(context.state)))
        elif self.form != "decided":
            update_order(context, placing=Placing(self.form, self.side if self.form == "foreseen" else ""))
            context.tell(ARRANGED, placing=described(context.state))


@dataclass(frozen=True, kw_only=True)
class Contest(Procedure):
    kind = "contest"

    heroes: tuple[str, ...]

    def participants(self) -> tuple[str, ...]:
        return self.heroes

    def run(self, context: CommandContext) -> None:
        rules, heroes = house_rules(context.state), on_field(context.state, self.heroes)
        if len(heroes) < 2 or context.state.turn.phase != "deployment":
            return
        tests = [(*attribute_test(rules, hero, "authority").roll(context), hero.side) for hero in heroes]
        (best, _roll, side), (second, *_rest), *_others = sorted(tests, key=lambda test: -test[0])
        if best - second >= rules.full_placing_lead:
            update_order(context, placing=Placing("control", side))
        elif best - second >= rules.own_placing_lead:
            update_order(context, placing=Placing("advantage", side))
        context.tell(CONTESTED, rolls=[roll for _margin, roll, _side in tests], placing=described(context.state))


@dataclass(frozen=True, kw_only=True)
class TakePlaces(Command):
    """A side that lost the contest has finished placing. The GM says so for all of them."""

    verb = "placed"
    for_players = True

    def check(self, context: CommandContext) -> None:
        _require_deployment(context)
        if not self._sides(context):
            raise Refusal("not-deploying", _("Nobody is waiting for you to take your places."))

    def run(self, context: CommandContext) -> None:
        placing = order_of(context.state).placing
        update_order(context, placing=replace(placing, ready=(*placing.ready, *self._sides(context))))
        context.tell(ARRANGED, placing=described(context.state))

    def _sides(self, context: CommandContext) -> list[str]:
        return [side for side in yet_to_place(context.state) if context.actor.is_gm or side == context.actor.side]
