"""How a winner spends his points on wounds: what each choice is worth, and asking him for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from skirmish.api import CommandContext, Listing, Mention, Option, Phrase, Unit, Value, _, ngettext
from skirmish.rulesets.monastyr.dice import Test, attribute_test
from skirmish.rulesets.monastyr.house_rules import HouseRules, house_rules
from skirmish.rulesets.monastyr.sheet import WOUNDS, Men, Squad, Wound
from skirmish.rulesets.monastyr.wounds import STROKES_TO_FALL, named, strokes

# For each squad that can be hurt, the wounds it is given.
Plan = tuple[tuple[Wound, ...], ...]

# Beside a man put out, what wounding one is worth to whoever chooses.
STROKE_WORTH = 0.4
MAX_PLANS = 5
ONE_BY_ONE, ENOUGH = "one-by-one", "enough"


@dataclass(frozen=True)
class Victims:
    """The men of one squad who can be hurt, and the chance that each passes Endurance."""

    men: Men
    endures: float

    def expected(self, rules: HouseRules, wound: Wound) -> tuple[float, float]:
        """The chances that a wound puts its man out, and that it gives him his first stroke."""
        out = marked = 0.0
        for endured, chance in ((True, self.endures), (False, 1 - self.endures)):
            dealt = strokes(rules, wound, endured=endured)
            for had, count in enumerate((self.men.fresh, self.men.wounded)):
                out += chance * count / len(self.men) * (had + dealt >= STROKES_TO_FALL)
                marked += chance * count / len(self.men) * (had == 0 and dealt == 1)
        return out, marked

    def worth(self, rules: HouseRules, wound: Wound) -> float:
        out, marked = self.expected(rules, wound)
        return out + STROKE_WORTH * marked


def victims_in(rules: HouseRules, squad: Unit, men: Men, *, is_open: bool = True) -> Victims:
    """The men of these squads who can be hurt.

    A closed sheet is taken for an ordinary one, or the advice would give its Endurance away.
    """
    test = attribute_test(rules, squad, "endurance")
    guess = Test(squad, test.purpose, Squad.endurance, (), test.skill)
    return Victims(men, 0.0 if rules.skip_endurance else (test if is_open else guess).chance)


def prices(rules: HouseRules) -> dict[Wound, int]:
    return {"mortal": rules.mortal_cost, "heavy": rules.heavy_cost, "light": rules.light_cost}


def best_plan(rules: HouseRules, victims: tuple[Victims, ...], points: int) -> Plan:
    plans = _best_plans(rules, victims)
    bought = plans[min(points, len(plans) - 1)]
    return tuple(tuple(wound for squad, wound in bought if squad == index) for index in range(len(victims)))


@lru_cache(maxsize=512)
def _best_plans(rules: HouseRules, victims: tuple[Victims, ...]) -> list[tuple[tuple[int, Wound], ...]]:
    """The best purchase for every number of points: a knapsack in which each man takes one wound or none."""
    price = prices(rules)
    most = max(price.values()) * sum(len(each.men) for each in victims)
    best: list[tuple[float, tuple[tuple[int, Wound], ...]]] = [(0.0, ())] * (most + 1)
    for index, each in enumerate(victims):
        wares = [(wound, cost, each.worth(rules, wound)) for wound, cost in price.items() if each.men]
        for _man in range(len(each.men)):
            before = list(best)
            for wound, cost, worth in wares:
                for points in range(cost, most + 1):
                    value, bought = before[points - cost]
                    if value + worth > best[points][0] + 1e-9:
                        best[points] = value + worth, (*bought, (index, wound))
    return [bought for _value, bought in best]


def expected_toll(rules: HouseRules, victims: Sequence[Victims], plan: Plan) -> tuple[float, float]:
    """The men put out, and the men newly wounded."""
    tolls = [each.expected(rules, wound) for each, wounds in zip(victims, plan, strict=True) for wound in wounds]
    return sum(out for out, _marked in tolls), sum(marked for _out, marked in tolls)


@lru_cache(maxsize=4096)
def expected_out(rules: HouseRules, victims: tuple[Victims, ...], points: int) -> float:
    """The men expected to be put out. If the points are spent as suggested."""
    return expected_toll(rules, victims, best_plan(rules, victims, points))[0]


def choose_wounds(context: CommandContext, winner: Unit, losers: Sequence[tuple[Unit, Men]], points: int) -> Plan:
    """Chooses the wounds to buy.

    Asks the winner's controller, unless there is only one sensible choice or the house rules choose for him.
    """
    state, rules = context.state, house_rules(context.state)
    is_open = state.battle.sheets_open or not context.side(winner.side).run_by_players
    squads = [squad for squad, _men in losers]
    victims = tuple(victims_in(rules, squad, men, is_open=is_open) for squad, men in losers)
    best = best_plan(rules, victims, points)
    if rules.automatic_wounds or rules.mass_battle or not any(best):
        return best
    options, buttons = _choices(rules, victims, points, tuple(squad.mention for squad in squads), is_open=is_open)
    answer = context.ask("wounds", _prompt(winner, squads, points), buttons, of=winner)
    return _one_by_one(context, winner, squads, victims, points) if answer == ONE_BY_ONE else options[answer]


@lru_cache(maxsize=256)  # They are offered, and then offered again when the answer comes.
def _choices(
    rules: HouseRules, victims: tuple[Victims, ...], points: int, squads: tuple[Mention, ...], *, is_open: bool
) -> tuple[dict[str, Plan], list[Option]]:
    """The plans on offer, by the value of each one's button, and the buttons."""
    plans = _sensible_plans(rules, victims, points, best_plan(rules, victims, points))
    options = {_code(plan): plan for plan in plans[:MAX_PLANS]}
    buttons = [
        Option(code, _label(squads, plan, expected_toll(rules, victims, plan) if is_open else None))
        for code, plan in options.items()
    ]
    if len(plans) > MAX_PLANS or len(squads) > 1:
        buttons.append(Option(ONE_BY_ONE, _("Choose wound by wound")))
    return options, buttons


def _sensible_plans(rules: HouseRules, victims: tuple[Victims, ...], points: int, best: Plan) -> list[Plan]:
    """The best plan, then those that spend everything on one squad, best first."""
    worths = [{wound: each.worth(rules, wound) for wound in prices(rules) if each.men} for each in victims]
    ranked = sorted(
        (-sum(worths[index][wound] for wound in wounds), index, wounds)
        for index, each in enumerate(victims)
        for wounds in _full_purchases(rules, len(each.men), points)
    )
    singles = (tuple(wounds if at == index else () for at in range(len(victims))) for _worth, index, wounds in ranked)
    return list({_code(plan): plan for plan in (best, *singles)}.values())


def _full_purchases(rules: HouseRules, men: int, points: int) -> Iterator[tuple[Wound, ...]]:
    """Those that leave too little to buy another wound or worsen one."""
    for mortal in range(min(men, points // rules.mortal_cost) + 1):
        for heavy in range(min(men - mortal, (points - mortal * rules.mortal_cost) // rules.heavy_cost) + 1):
            left = points - mortal * rules.mortal_cost - heavy * rules.heavy_cost
            light = min(men - mortal - heavy, left // rules.light_cost)
            left -= light * rules.light_cost
            could_worsen = (light and left >= rules.heavy_cost - rules.light_cost) or (
                heavy and left >= rules.mortal_cost - rules.heavy_cost
            )
            counts: dict[Wound, int] = {"mortal": mortal, "heavy": heavy, "light": light}
            if any(counts.values()) and not could_worsen:
                yield tuple(wound for wound, count in counts.items() for _each in range(count))


def _one_by_one(
    context: CommandContext, winner: Unit, squads: list[Unit], victims: tuple[Victims, ...], points: int
) -> Plan:
    price = prices(house_rules(context.state))
    plan: list[tuple[Wound, ...]] = [() for _squad in squads]
    while True:
        wares = {
            f"{index}-{wound}": (index, wound)
            for index, each in enumerate(victims)
            for wound, cost in price.items()
            if cost <= points and len(plan[index]) < len(each.men)
        }
        options = [
            Option(code, _("%(wounds)s on %(unit)s", wounds=WOUNDS[wound], unit=squads[index].mention))
            for code, (index, wound) in wares.items()
        ]
        answer = context.ask(
            "wound", _prompt(winner, squads, points), [*options, Option(ENOUGH, _("Enough"))], of=winner
        )
        if answer == ENOUGH:
            return tuple(plan)
        index, wound = wares[answer]
        plan[index] += (wound,)
        points -= price[wound]


def _code(plan: Plan) -> str:
    """A purchase as the value of an answer. Such as `hl` for a Heavy and a Light wound, with a slash between squads."""
    return "/".join("".join(sorted(wound[0] for wound in wounds)) for wounds in plan)


def _prompt(winner: Unit, squads: Sequence[Unit], points: int) -> Phrase:
    return ngettext(
        "%(unit)s has %(count)s point to spend on wounds to %(losers)s.",
        "%(unit)s has %(count)s points to spend on wounds to %(losers)s.",
        points,
        unit=winner.mention,
        losers=Listing(tuple(squad.mention for squad in squads)),
    )


def _label(squads: Sequence[Mention], plan: Plan, toll: tuple[float, float] | None) -> Value:
    shares = (
        _("%(wounds)s on %(unit)s", wounds=named(wounds), unit=squad)
        for squad, wounds in zip(squads, plan, strict=True)
        if wounds
    )
    wounds = named(plan[0]) if len(plan) == 1 else Listing(tuple(shares))
    if toll is None:
        return wounds
    out, hurt = (round(each, 1) for each in toll)
    return _("%(wounds)s · expect %(out)s out, %(hurt)s hurt", wounds=wounds, out=out, hurt=hurt)
