"""Made-up GCS files, with only the fields that are read."""

import json

ATTRIBUTES = {"st": 11, "dx": 13, "iq": 10, "ht": 12, "per": 12, "will": 9, "hp": 12}
ATTRIBUTES |= {"basic_speed": 6.25, "basic_move": 6}
REVOLVER = {
    "id": "W1",
    "accuracy": "2",
    "range": "120/1,300",
    "shots": "5+1(3i)",
    "bulk": "-2",
    "defaults": [{"type": "skill", "name": "Guns", "specialization": "Pistol"}],
    "calc": {"level": 14, "damage": "2d+1 pi+"},
}


def sheet(version=5, **parts):
    """A part given as None is left out."""
    whole = {
        "version": version,
        **({"id": "A1"} if version >= 5 else {"type": "character"}),
        "profile": {"name": "Marshal"},
        "settings": {"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"all": 2}}}]}},
        "attributes": [{"attr_id": "divider"}, *(attribute(key, value) for key, value in ATTRIBUTES.items())],
        "calc": {"dodge": [10, 9, 8, 7, 6]},
    }
    return json.dumps({key: part for key, part in (whole | parts).items() if part is not None}).encode()


def attribute(key, value, **calc):
    return {"attr_id": key, "adj": 0, "calc": {"value": value, **calc}}


def item(name, *weapons, **fields):
    return {"id": "e1", "description": name, "equipped": True, "quantity": 1, "weapons": list(weapons), **fields}


def skill(name, specialty, level):
    return {"id": "s1", "name": name, "specialization": specialty, "calc": {"level": level}}


def dodge_bonus(amount, **fields):
    return [{"type": "attribute_bonus", "attribute": "dodge", "amount": amount, **fields}]
