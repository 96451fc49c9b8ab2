"""The emblems that stand for a unit with no portrait. Their keys are stored, and never change."""

import re
from functools import lru_cache
from typing import NamedTuple

from skirmish.rules import limits
from skirmish.rules.words import Phrase, _, pgettext


class Emblem(NamedTuple):
    """`icon` is a file in `static/vendor/game-icons/`. `words` are those in a unit's name that suggest it."""

    icon: str
    label: Phrase
    words: str = ""


DEFAULT_EMBLEM = "figure"
EMBLEMS = {
    "figure": Emblem("cowled", pgettext("emblem", "Figure")),
    "warrior": Emblem(
        "barbute", pgettext("emblem", "Warrior"), "warrior fighter soldier guard wojownik strażnik воин солдат стражник"
    ),
    "knight": Emblem("visored-helm", pgettext("emblem", "Knight"), "knight paladin rycerz paladyn рыцарь паладин"),
    "captain": Emblem("pirate-captain", pgettext("emblem", "Captain"), "captain pirate kapitan pirat капитан пират"),
    "crown": Emblem(
        "crown", pgettext("emblem", "Crown"), "king queen lord boss król królowa herszt король королева главарь"
    ),
    "bandit": Emblem("bandit", pgettext("emblem", "Bandit"), "bandit robber outlaw bandyta zbój бандит разбойник"),
    "priest": Emblem("pope-crown", pgettext("emblem", "Priest"), "priest cleric kapłan kleryk ksiądz жрец священник"),
    "wizard": Emblem(
        "pointy-hat",
        pgettext("emblem", "Wizard"),
        "wizard mage witch sorcerer czarodziej mag wiedźma волшебник маг ведьма",
    ),
    "spy": Emblem("spy", pgettext("emblem", "Spy"), "spy agent szpieg шпион агент"),
    "swords": Emblem("crossed-sabres", pgettext("emblem", "Sabres"), "swordsman duellist szermierz мечник"),
    "pike": Emblem("pikeman", pgettext("emblem", "Pike"), "pike pikeman pikemen spearman pikinier пикинёр копейщик"),
    "axe": Emblem("battle-axe", pgettext("emblem", "Axe"), "barbarian berserker barbarzyńca варвар"),
    "dagger": Emblem(
        "plain-dagger", pgettext("emblem", "Dagger"), "rogue thief assassin cutthroat łotrzyk złodziej плут вор убийца"
    ),
    "mace": Emblem("spiked-mace", pgettext("emblem", "Mace"), "thug brute zbir громила"),
    "bow": Emblem("high-shot", pgettext("emblem", "Bow"), "archer ranger łucznik łowca лучник следопыт"),
    "musket": Emblem("musket", pgettext("emblem", "Musket"), "musket musketeer marksman muszkieter мушкетёр"),
    "flintlock": Emblem("blunderbuss", pgettext("emblem", "Flintlock")),
    "pistol": Emblem("pistol-gun", pgettext("emblem", "Pistol"), "gunner gunman strzelec стрелок"),
    "cannon": Emblem("cannon", pgettext("emblem", "Cannon"), "cannon armata пушка"),
    "horse": Emblem("chess-knight", pgettext("emblem", "Horse"), "horse rider koń jeździec конь всадник"),
    "wheel": Emblem("steering-wheel", pgettext("emblem", "Steering wheel"), "driver kierowca водитель"),
    "spanner": Emblem("spanner", pgettext("emblem", "Spanner"), "technician mechanic technik mechanik техник механик"),
    "elf": Emblem("elf-helmet", pgettext("emblem", "Elf"), "elf elves эльф"),
    "dwarf": Emblem("dwarf-face", pgettext("emblem", "Dwarf"), "dwarf dwarves krasnolud дварф гном"),
    "orc": Emblem("orc-head", pgettext("emblem", "Orc"), "orc ork орк"),
    "goblin": Emblem("goblin-head", pgettext("emblem", "Goblin"), "goblin hobgoblin kobold гоблин кобольд"),
    "ogre": Emblem("ogre", pgettext("emblem", "Ogre"), "ogre troll giant ogr olbrzym огр тролль великан"),  # noqa: RUF001
    "wolf": Emblem("wolf-head", pgettext("emblem", "Wolf"), "wolf wolves dog hound wilk pies волк пёс"),
    "dragon": Emblem("spiked-dragon-head", pgettext("emblem", "Dragon"), "dragon smok дракон"),
    "spider": Emblem("spider-alt", pgettext("emblem", "Spider"), "spider pająk паук"),
    "skull": Emblem("death-skull", pgettext("emblem", "Skull"), "skeleton zombie ghoul szkielet скелет зомби"),
}
# A blank leaves it to the ruleset.
EMBLEM_CHOICES = {"": _("By its kind")} | {key: emblem.label for key, emblem in EMBLEMS.items()}

_BY_WORD = {word: key for key, emblem in EMBLEMS.items() for word in emblem.words.split()}


@lru_cache(limits.UNITS)
def emblem_for_name(name: str, otherwise: str = DEFAULT_EMBLEM) -> str:
    """The emblem that the first telling word of a name suggests: "Goblin archer 2" is a goblin."""
    words = (form for word in re.findall(r"\w+", name.casefold()) for form in (word, word.removesuffix("s")))
    return next(filter(None, map(_BY_WORD.get, words)), otherwise)
