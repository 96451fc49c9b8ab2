"""Bringing fighters onto the map, typed in or imported, and editing their sheets."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    GM,
    KEEP,
    Choice,
    Command,
    CommandContext,
    Flag,
    Keep,
    Listing,
    Malformed,
    NotYours,
    Number,
    Phrase,
    Position,
    Recruit,
    Ref,
    Refusal,
    Size,
    State,
    Text,
    Unit,
    UnitId,
    Upload,
    Whole,
    WithPortrait,
    Wording,
    Zone,
    _,
    enlist,
    ngettext,
    pgettext,
)
from skirmish.rulesets.gurps.characters.character import (
    MAX_HP,
    MAX_MOVE,
    MAX_SCORE,
    MAX_TIME_RATE,
    MAX_WEAPONS,
    Character,
)
from skirmish.rulesets.gurps.characters.skills import retrained, with_defences_following
from skirmish.rulesets.gurps.characters.weapons import (
    ANY_RANGE,
    CARRIES,
    DEFAULTS_LENGTH,
    MAX_SHOTS,
    WEAPON_KINDS,
    Carry,
    Damage,
    Weapon,
    WeaponKind,
)
from skirmish.rulesets.gurps.commands.fields import DamageText, SkillList, WeaponLabel, Yards
from skirmish.rulesets.gurps.facing import facing_towards
from skirmish.rulesets.gurps.order import order_of
from skirmish.rulesets.gurps.rolls import awaited
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of, update_fighter

EDITED = Wording("gurps-sheet-edited", _("The sheet of %(unit)s is changed"))
IMPORTED = Wording("gurps-sheet-imported", _("%(unit)s gets a sheet from a GCS file"))


@dataclass(frozen=True)
class Imported(WithPortrait):
    """A character out of a file, with the name and the wounds he has there."""

    name: str
    character: Character
    injury: int = 0


GcsFile = Annotated[Imported | None, Upload(_("GCS file"), reader="gcs", optional=True)]


def _score(label: Phrase, hint: Phrase | None = None) -> Whole:
    """A field for a number on the sheet. One with a hint may be left blank, and the hint says what that means."""
    return Whole(label, 0, MAX_SCORE, optional=bool(hint), hint=hint)


@dataclass(frozen=True, kw_only=True)
class Statistics(Command):
    st: Annotated[int | Keep, Whole(_("ST"), 0, MAX_HP)] = KEEP
    dx: Annotated[int | Keep, _score(_("DX"))] = KEEP
    iq: Annotated[int | Keep, _score(_("IQ"))] = KEEP
    ht: Annotated[int | Keep, _score(_("HT"))] = KEEP
    per: Annotated[int | Keep | None, _score(_("Per"), _("Blank: IQ."))] = KEEP
    will: Annotated[int | Keep | None, _score(_("Will"), _("Blank: IQ."))] = KEEP
    hp: Annotated[int | Keep | None, Whole(_("HP"), 1, MAX_HP, optional=True, hint=_("Blank: ST."))] = KEEP
    dr: Annotated[int | Keep, Whole(_("DR"), 0, MAX_HP)] = KEEP
    speed: Annotated[
        float | Keep | None, Number(_("Basic Speed"), 0, MAX_SCORE, optional=True, hint=_("Blank: from DX and HT."))
    ] = KEEP
    move: Annotated[
        int | Keep | None, Whole(_("Basic Move"), 0, MAX_MOVE, optional=True, hint=_("Blank: from Speed."))
    ] = KEEP
    dodge: Annotated[int | Keep | None, _score(_("Dodge, with bonuses"), _("Blank: from Speed."))] = KEEP
    block: Annotated[int | Keep | None, _score(_("Block, with bonuses"), _("Blank: from Shield skill. 0: none."))] = (
        KEEP
    )
    skills: Annotated[
        dict[str, int] | Keep, SkillList(_("Skills"), hint=_("Such as Fast-Draw (Pistol) 14, Shield 12."))
    ] = KEEP
    altered_time_rate: Annotated[int | Keep, Whole(_("Altered Time Rate"), 0, MAX_TIME_RATE)] = KEEP
    combat_reflexes: Annotated[bool | Keep, Flag(_("Combat Reflexes"))] = KEEP
    enhanced_time_sense: Annotated[bool | Keep, Flag(_("Enhanced Time Sense"))] = KEEP
    high_pain_threshold: Annotated[bool | Keep, Flag(_("High Pain Threshold"))] = KEEP
    bonuses_included: Annotated[bool | Keep, Flag(_("Fast-Draw already has the +1 for Combat Reflexes"))] = KEEP


@dataclass(frozen=True, kw_only=True)
class AddFighter(Statistics, Recruit):
    verb = "add-unit"

    size: Size = 1

    def run(self, context: CommandContext) -> None:
        for unit in self.enlist(context, Fighter(character=self.amend(Character())), size=self.size):
            _face_the_middle(context, unit)


@dataclass(frozen=True, kw_only=True)
class BringFighter(Command):
    """A new fighter in his side's zone, from a file or with a blank sheet. A player's is tied to their seat."""

    verb = "bring-fighter"
    for_players = True

    side: Annotated[str, Ref(_("Side"))]
    name: Annotated[str, Text(_("Name"), optional=True, hint=_("With no file, the sheet is yours to type in."))] = ""
    file: GcsFile = None

    def check(self, context: CommandContext) -> None:
        context.side(self.side)
        if context.actor.is_gm:
            return
        if self.side != context.actor.side:
            raise NotYours("not-yours", _("That is not your side."))
        if context.state.turn.phase != "deployment":
            raise Refusal("in-play", _("Once the battle has begun, only the GM can add a fighter."))

    def run(self, context: CommandContext) -> None:
        if not (self.file or self.name):
            raise Malformed("bad-field", _("Choose a file, or give a name."), "name")
        imported = self.file or Imported(self.name, Character())
        fighter = Fighter(character=imported.character, injury=imported.injury)
        unit = enlist(
            context, self.name or imported.name, self.side, self._spot(context), fighter, portrait=imported.portrait
        )
        context.put(replace(_face_the_middle(context, unit), seat=context.actor.seat))
        if self.file:
            _report(context, unit, imported)

    def _spot(self, context: CommandContext) -> Position:
        state = context.state
        for _id, zone in sorted(state.all(Zone).items()):
            if zone.side == self.side:
                xs, ys = zip(*zone.points, strict=True)
                col, row, _level = state.field.grid.cell_at((sum(xs) / len(xs), sum(ys) / len(ys)))
                return Position(max(0, col), max(0, row), zone.level)
        if friend := next((unit for unit in state.fielded if unit.side == self.side), None):
            return friend.position
        if context.actor.is_gm:
            return _middle(state)
        raise Refusal("no-zone", _("The GM has not given your side a deployment zone."))


@dataclass(frozen=True, kw_only=True)
class SheetEdit(Command):
    """The base of the commands that edit a sheet.

    A player cannot edit a sheet at a moment when that would call off a question or change a revealed score.
    """

    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        contest = order_of(context.state).contest_at("revealed", "rolling")
        if not context.actor.is_gm and (unit.id in awaited(context.state) or (contest and unit.id in contest.entries)):
            raise Refusal("waiting", _("Wait until the dice are settled, or ask the GM."))

    def rewrite(self, context: CommandContext, character: Character) -> None:
        unit = update_fighter(context, context.unit(self.unit), character=character)
        if context.state.turn.phase != "deployment":
            context.tell(EDITED, to=(GM, unit.side), unit=unit)


@dataclass(frozen=True, kw_only=True)
class EditSheet(Statistics, SheetEdit):
    verb = "edit-sheet"

    def run(self, context: CommandContext) -> None:
        before = fighter_of(context.unit(self.unit)).character
        after = retrained(before, self.amend(before))
        self.rewrite(context, after)
        pairs = zip(before.weapons, after.weapons, strict=True)
        if moved := tuple(f"{new.label} {new.skill}" for old, new in pairs if new.skill != old.skill):
            context.notice = _("The weapons follow: %(weapons)s.", weapons=Listing(moved))


@dataclass(frozen=True, kw_only=True)
class ImportSheet(SheetEdit):
    """Replaces a unit's sheet with one from a file.

    The unit keeps its name and, once the battle has begun, its wounds.
    """

    verb = "import-sheet"

    file: GcsFile = None

    def run(self, context: CommandContext) -> None:
        if self.file is None:
            raise Malformed("bad-field", _("Choose a file."), "file")
        unit = update_fighter(context, context.unit(self.unit), character=self.file.character, aim=None)
        context.put(replace(unit, portrait=self.file.portrait or unit.portrait))
        if context.state.turn.phase == "deployment":
            update_fighter(context, unit, injury=self.file.injury)
        _report(context, unit, self.file)


@dataclass(frozen=True, kw_only=True)
class EditWeapon(SheetEdit):
    """Changes the weapon named by `weapon` or, with none named, adds one."""

    verb = "edit-weapon"

    weapon: WeaponLabel = ""
    name: Annotated[str | Keep, Text(pgettext("of a thing", "Name"))] = KEEP
    usage: Annotated[str | Keep, Text(_("Way of use"), optional=True, hint=_("Such as “thrust”."))] = KEEP
    kind: Annotated[WeaponKind | Keep, Choice(_("Kind"), WEAPON_KINDS)] = KEEP
    carry: Annotated[Carry | Keep, Choice(_("Carried"), CARRIES)] = KEEP
    damage: Annotated[Damage | Keep | None, DamageText(_("Damage"), optional=True, hint=_("Such as 2d+2 pi."))] = KEEP
    skill: Annotated[int | Keep, _score(_("Skill"))] = KEEP
    reach: Annotated[int | Keep, Yards(_("Reach or range"), 1, ANY_RANGE)] = KEEP
    least_reach: Annotated[int | Keep, Yards(_("Least reach"), 1, ANY_RANGE)] = KEEP
    acc: Annotated[int | Keep, _score(_("Acc"))] = KEEP
    bulk: Annotated[int | Keep, Whole(_("Bulk"), -99, 0)] = KEEP
    shots: Annotated[int | Keep | None, Whole(_("Shots"), 1, MAX_SHOTS, optional=True, hint=_("Blank: no limit."))] = (
        KEEP
    )
    fired: Annotated[int | Keep, Whole(_("Shots fired"), 0, MAX_SHOTS)] = KEEP
    fast_draw: Annotated[int | Keep | None, _score(_("Fast-Draw"), _("Blank: from the skills."))] = KEEP
    parry: Annotated[int | Keep | None, _score(_("Parry, with bonuses"), _("Blank: from the skill."))] = KEEP
    parries: Annotated[bool | Keep, Flag(_("Can parry, if a melee weapon"))] = KEEP
    unbalanced: Annotated[bool | Keep, Flag(_("Unbalanced: no parry after it attacks"))] = KEEP
    shield_block: Annotated[int | Keep | None, _score(_("Block, if a shield"), _("Blank: from Shield skill."))] = KEEP
    defence_bonus: Annotated[int | Keep, Whole(_("Defense Bonus, if a shield"), 0, 99)] = KEEP
    defaults: Annotated[
        str | Keep, Text(_("Follows skills"), DEFAULTS_LENGTH, optional=True, hint=_("Such as Guns (Pistol), DX-4."))
    ] = KEEP

    def run(self, context: CommandContext) -> None:
        character = fighter_of(context.unit(self.unit)).character
        old = _listed(character, self.weapon) if self.weapon else None
        new = with_defences_following(old, self.amend(old)) if old else self.amend(Weapon(name=""))
        if not new.name:
            raise Malformed("bad-field", _("Give the weapon a name."), "name")
        if new.least_reach > new.reach:
            raise Malformed("bad-field", _("The least reach cannot be more than the reach."), "least_reach")
        if character.weapon(new.label) not in (None, old):
            raise Refusal("same-name", _("There is such a weapon already. Give it another way of use."), "usage")
        weapons = [new if each is old else each for each in character.weapons] + [new] * (old is None)
        if len(weapons) > MAX_WEAPONS:
            raise Refusal("limit", _("A sheet holds at most %(limit)s weapons.", limit=MAX_WEAPONS))
        self.rewrite(context, character.armed_with(weapons).handling(new, carry=new.carry))


@dataclass(frozen=True, kw_only=True)
class RemoveWeapon(SheetEdit):
    verb = "remove-weapon"

    weapon: WeaponLabel

    def run(self, context: CommandContext) -> None:
        character = fighter_of(context.unit(self.unit)).character
        old = _listed(character, self.weapon)
        self.rewrite(context, character.armed_with(each for each in character.weapons if each is not old))


def _listed(character: Character, label: str) -> Weapon:
    if weapon := character.weapon(label):
        return weapon
    raise Refusal("no-weapon", _("There is no such weapon on the sheet."), "weapon")


def _middle(state: State) -> Position:
    return Position(state.battle.cols // 2, state.battle.rows // 2)


def _face_the_middle(context: CommandContext, unit: Unit) -> Unit:
    return update_fighter(context, unit, facing=facing_towards(context.state, unit.position, _middle(context.state)))


def _report(context: CommandContext, unit: Unit, imported: Imported) -> None:
    context.tell(IMPORTED, to=(GM, unit.side), unit=unit)
    if count := len(imported.character.warnings):
        context.notice = ngettext(
            "Imported with %(count)s warning. It is on the card of %(unit)s.",
            "Imported with %(count)s warnings. They are on the card of %(unit)s.",
            count,
            unit=unit.mention,
        )
    if imported.portrait_fault:
        fault = _("The portrait was left out. %(cause)s", cause=imported.portrait_fault)
        context.notice = _("%(first)s %(second)s", first=context.notice, second=fault) if context.notice else fault


COMMANDS = (AddFighter, BringFighter, EditSheet, ImportSheet, EditWeapon, RemoveWeapon)
