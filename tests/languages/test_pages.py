"""Every page of a battle, in each language. Django writes 1.5 as 1,5 in Polish and Russian unless told not to."""

import re
import secrets
from collections import Counter
from urllib.parse import urlencode

import pytest
from django.test import Client

from skirmish.battles.autopilot import play_step
from skirmish.battles.cache import load
from skirmish.rules.actor import THE_GM
from tests.formats.maps.files import as_file, cottage
from tests.languages.pages import CYRILLIC, fetch
from tests.support.campaigns import Group
from tests.support.tables import Party, new_gm
from tests.web.views.test_forecast import begin, new_party, wait
from tests.web.views.test_imports import ANSWERS, upload_map

PATHS = (
    "tools/",
    "settings/",
    "invite/",
    "replay/",
    "report/",
    "forecast/",
    "balance/",
    "recap/",
    "autopilot/",
    "ruler/?ends=1,1 9,7",
)
PRINTED = ("print/", "print/cards/", "plan.svg")
# Names, keys, file formats and the notation of GURPS, which a Russian page keeps in Latin letters.
LATIN = re.compile(
    r"Skirmish|Monastyr|Ucz się pan|GURPS|Steve Jackson Games|Universal VTT|Watabou|Excel|Letter|Player|/(gm)?roll"
    r"|Ctrl|Shift|Alt|Enter|Esc|Tab|Delete|PNG|JPEG|WebP|SVG|JSON|CSV|GCS|QR|Fast-Draw|Shield"
    r"|Dwellings|Foundry|GIF|BMP|TIFF|AVIF|Guns \(Pistol\)|(?<=\d)kh(?=\d)"
    r"|\b(ST|DX|IQ|HT|HP|DR|Per|pi|cr|imp|[IVX]+)\b"
)


def check(client, path):
    english, polish, russian = (fetch(client, path, language) for language in ("en", "pl", "ru"))
    # Any attribute with no Russian words in it is for the browser to read.
    for_machines = Counter(each for each in russian.attributes if not CYRILLIC.search(each[2]))
    assert for_machines - Counter(english.attributes) == for_machines - Counter(polish.attributes) == {}, path
    assert [text for text in russian.texts if re.search(r"[A-Za-z]{2}", LATIN.sub("", text))] == [], path
    assert [text for text in polish.texts + russian.texts if re.search(r"\d\.\d", text)] == [], path


def opened_in_russian(example):
    gm, client = new_gm(), Client(headers={"Accept-Language": "ru"})
    client.force_login(gm)
    client.post(f"/examples/{example}/")
    return Party(gm.battles.get())


def play(party, steps):
    for _step in range(steps):
        party.battle.refresh_from_db()
        form = {"sides": " ".join(party.sides), "since": "1", "key": secrets.token_hex(8)}
        play_step(party.battle, load(party.battle), THE_GM, form)


@pytest.mark.parametrize("example", ["tavern", "street", "standoff"])
def test_only_the_words_of_a_battle_differ_and_none_is_left_in_english(db, example):
    party = opened_in_russian(example)
    play(party, 20)
    units = [unit["id"] for unit in party.gm.state()["units"][:3]]
    picked = [f"units/?unit={units[0]}", *(f"card/?unit={unit}" for unit in units)]

    for path in ("", *picked, *PATHS, *PRINTED):
        check(party.gm.client, party.gm.table + path)
    check(party.blue.client, party.blue.table)
    check(party.gm.client, f"/library/{party.battle.ruleset}/")


def test_the_siege_and_the_pages_outside_a_battle(db):
    party = opened_in_russian("siege")

    for path in (party.gm.table, "/", "/new/"):
        check(party.gm.client, path)
    check(Client(), party.link(party.sides[0]))


def test_the_pages_of_a_campaign(db):
    group = Group(battle=opened_in_russian("street").battle)
    group.press("rename/", name="Поход")
    group.press("handouts/upload/", text="Письмо")
    player = group.join("Анна")

    for path in ("", "invite/", "handouts/", "roster/new/hero/"):
        check(group.client, group.page + path)
    for path in (f"{group.page}hero/", f"{group.links['players']}?ask", f"{group.lands(player).table}handouts/"):
        check(player, path)


def test_a_forecast(db):
    party = new_party()
    for side, name in zip(party.sides, ("Синие", "Красные"), strict=True):
        party.gm.do("edit-side", side=side, name=name)
    begin(party.gm, 3)
    wait()

    check(party.gm.client, f"{party.gm.table}forecast/results/")
    assert "Красные: в среднем 2,0 из 2" in fetch(party.gm.client, f"{party.gm.table}forecast/results/", "ru").texts


def test_an_import_and_an_editor_with_fractional_cells(db, client, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    client.force_login(new_gm())
    page = upload_map(client, as_file(cottage()), "Дом").json()["preview"]
    answers = ANSWERS | {"name": "Дом", "square_m": "1,5"}

    check(client, page)
    check(client, f"{page}preview/?{urlencode(answers)}")
    table = client.post(page, answers, headers={"Accept-Language": "ru"}).url.removesuffix("#draw")
    for path in ("", "tools/", "settings/", "print/"):
        check(client, table + path)
