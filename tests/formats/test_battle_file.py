import io
import json
import random
import zipfile
from itertools import count
from pathlib import Path

import pytest

import skirmish
from skirmish.formats import battle_archive
from skirmish.formats.battle_file import read_battle_file, write_battle_file
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Refusal
from tests.kept import KEPT

FILE = (KEPT / "v1" / "street.skirmish").read_bytes()


def rewritten(change, pictures=True):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(FILE)) as original, zipfile.ZipFile(packed, "w") as archive:
        document = json.loads(original.read("battle.json"))
        change(document)
        archive.writestr("battle.json", json.dumps(document))
        for name in original.namelist()[1:] if pictures else ():
            archive.writestr(name, original.read(name))
    return packed.getvalue()


def everywhere(kind, **fields):
    """Changes every record of a kind, in the history too, so that the two still agree."""

    def change(document):
        changes = [each for entry in document["history"] for each in entry["changes"]]
        for each in (*document["records"], *changes):
            for record in filter(None, map(each.get, ("record", "before", "after"))) if each["kind"] == kind else ():
                record.update(fields)

    return change


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FILE[: len(FILE) // 2], "damaged or cut short"),
        (FILE[:200] + bytes(20) + FILE[220:], "damaged or cut short"),
        (b"{}", "not a Skirmish battle file"),
        (rewritten(lambda document: document.update(version=99)), "version 99.*Upgrade"),
        (rewritten(lambda document: document.update(format="other")), "not a Skirmish battle file"),
        (rewritten(lambda document: document["history"].pop(1)), "do not add up"),
        (rewritten(lambda document: document.update(history=[])), "do not add up"),
        (rewritten(lambda document: None, pictures=False), "do not add up"),
        (rewritten(everywhere("battle", cols=10**9)), "do not add up"),
        (rewritten(everywhere("unit", side="nobody")), "do not add up"),
        (rewritten(everywhere("unit", sheet={"fencing": "good"})), "do not add up"),
        (rewritten(everywhere("opening", edge=99)), "do not add up"),
        (rewritten(everywhere("unit", sheet={"fresh": 10**9, "out": 5 - 10**9})), "do not add up"),
        (rewritten(everywhere("unit", sheet={"role": "hero", "fencing": 10**6})), "do not add up"),
        (rewritten(everywhere("unit", seat="a\0")), "do not add up"),
        (rewritten(everywhere("battle", house_rules={"orc_dice": 10**6})), "do not add up"),
        (rewritten(everywhere("battle", house_rules={"men_per_shot": 0})), "do not add up"),
        (rewritten(everywhere("question", procedure="unheard-of")), "do not add up"),
        (rewritten(everywhere("question", participants=["nobody"])), "do not add up"),
        (rewritten(everywhere("question", replies=[{"label": "luck 3d20", "value": "high"}])), "do not add up"),
        (rewritten(everywhere("agenda", data={"a": {"type": "phrase", "text": "%(missing)s"}})), "do not add up"),
        (rewritten(lambda document: document["history"][1].update(by="a\0")), "do not add up"),
    ],
    ids=count(),
)
def test_a_newer_or_damaged_file_is_refused_clearly(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_battle_file(data)


def test_a_file_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", len(FILE) + 1)
    monkeypatch.setattr(battle_archive, "MAX_RATIO", 2)
    with pytest.raises(Refusal, match="Unpacked"):
        read_battle_file(FILE)


def test_a_history_past_the_limit_for_one_piece_is_read_in_pieces_however_well_it_packs(monkeypatch):
    sound = read_battle_file(FILE)
    monkeypatch.setattr(limits, "UPLOAD_BYTES", zipfile.ZipFile(io.BytesIO(FILE)).getinfo("battle.json").file_size - 1)
    monkeypatch.setattr(battle_archive, "CHUNK_BYTES", 61)
    assert read_battle_file(FILE).history.steps == sound.history.steps
    with pytest.raises(Refusal, match="One part of the battle file"):
        read_battle_file(rewritten(lambda document: None))
    monkeypatch.setattr(battle_archive, "MAX_RATIO", 4)
    assert read_battle_file(write_battle_file(sound)).history.steps == sound.history.steps


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_hostile_archive_is_refused_with_its_cause(monkeypatch):
    document = zipfile.ZipFile(io.BytesIO(FILE)).read("battle.json")
    endless = document.removesuffix(b"]}") + b',{"kind":"idle","by":"' + b"a" * 2 * len(document)
    crowded = {"battle.json": document} | {f"{number:01000}": b"" for number in range(1100)}
    pictures = {name: bytes(2 * len(document)) for name in zipfile.ZipFile(io.BytesIO(FILE)).namelist()}
    monkeypatch.setattr(limits, "UPLOAD_BYTES", len(document))
    for data, cause in [
        (zipped({"battle.json": endless}), "One part of the battle file"),
        (zipped(pictures | {"battle.json": document}), "One part of the battle file"),
        (zipped(crowded), "far more files"),
        (zipped({"battle.json": document}, zipfile.ZIP_BZIP2), "Use plain ZIP"),
    ]:
        with pytest.raises(Refusal, match=cause):
            read_battle_file(data)


def test_a_byte_changed_anywhere_is_refused_or_harmless():
    rng, sound = random.Random(1), read_battle_file(FILE)
    for at in [*range(60), *range(len(FILE) - 200, len(FILE), 3), *rng.sample(range(len(FILE)), 30)]:
        try:
            read = read_battle_file(FILE[:at] + bytes([FILE[at] ^ 1 << rng.randrange(8)]) + FILE[at + 1 :])
        except Refusal:
            continue
        assert (read.history.steps, read.pictures) == (sound.history.steps, sound.pictures)


def test_every_kind_of_event_is_known_without_django():
    package = Path(skirmish.__file__).parent
    defining = {
        path.relative_to(package).parts[0] for path in package.rglob("*.py") if "Wording(" in path.read_text("utf-8")
    }
    assert defining == {"rules", "rulesets"}
