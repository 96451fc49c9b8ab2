"""A GCS file as an upload, and as `skirmish inspect` prints it."""

import base64
import re
from pathlib import PurePath

from skirmish.api import NAME_LENGTH, FileReader, Json, _, bad_file, in_english, one_line, read_json
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.characters.weapons import ANY_RANGE, Weapon
from skirmish.rulesets.gurps.commands.sheets import Imported
from skirmish.rulesets.gurps.gcs.rows import Row
from skirmish.rulesets.gurps.gcs.sheet import ATTRIBUTES, RESAVE, is_gcs, read_sheet

WANTED = _("A character is a .gcs file saved by GCS.")
# Any byte-order mark, then perhaps a prolog, then the root element.
XML_SHEET = re.compile(rb"[^<{\[]{0,20}(?:<[?!][^>]*>\s*)*<character[\s>]")


def refuse_xml_sheet(data: bytes) -> None:
    """Refuses a sheet saved as XML.

    The oldest sheets are XML under the same extension, and deserve better advice than any other XML.
    """
    if XML_SHEET.match(data[:2000].replace(b"\0", b"")):
        raise bad_file("old-gcs", RESAVE)


def import_character(data: bytes, file_name: str) -> Imported:
    refuse_xml_sheet(data)
    sheet = read_sheet(document := read_json(data, WANTED))
    name = sheet.name or one_line(PurePath(file_name).stem, NAME_LENGTH) or "?"
    try:
        picture = base64.b64decode(str(Row(document).part("profile").data.get("portrait") or ""))
    except ValueError:
        return Imported(name, sheet.character, sheet.injury, portrait_fault=_("The picture is damaged or cut short."))
    return Imported(name, sheet.character, sheet.injury, picture=picture)


def describe_character(document: Json) -> Json:
    sheet = read_sheet(document)
    values = {
        key: int(each) if each is not None and each.is_integer() else each for key, each in sheet.attributes.items()
    }
    return {
        "format": "gcs",
        "name": sheet.name,
        "attributes": {ATTRIBUTES[key][0]: value for key, value in values.items() if not key.startswith("basic_")},
        "basic_speed": values["basic_speed"],
        "basic_move": values["basic_move"],
        "dodge": sheet.dodge,
        "traits": list(sheet.traits),
        "skills": sheet.character.skills,
        "weapons": [_describe_weapon(sheet.character, each) for each in sheet.character.weapons],
        "warnings": [in_english(each) for each in sheet.character.warnings],
    }


def _describe_weapon(character: Character, weapon: Weapon) -> Json:
    yards = None if weapon.reach == ANY_RANGE else weapon.reach
    ranged = {"range": yards, "accuracy": weapon.acc, "bulk": weapon.bulk, "shots": weapon.shots}
    return {
        "name": weapon.name,
        "usage": weapon.usage or None,
        "kind": "ranged" if weapon.is_ranged else "melee",
        "level": weapon.skill,
        "damage": weapon.damage and str(weapon.damage),
        **(ranged if weapon.is_ranged else {"reach": yards, "parry": character.parry_with(weapon)}),
        "fast_draw": character.fast_draw_with(weapon),
    }


GCS_READER = FileReader(
    key="gcs",
    name=_("a GCS character"),
    plural_name=_("GCS characters"),
    where_to_import=_("This looks like a character sheet, which is imported inside a GURPS battle."),
    read=import_character,
    recognises=is_gcs,
    describe=describe_character,
    refuse_outdated=refuse_xml_sheet,
)
