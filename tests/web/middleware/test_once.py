"""Whatever changes something does it once, though it is sent twice."""

import copy
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import cached_property
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone

from skirmish.autopilot.balance import Forces
from skirmish.autopilot.forecast import Rate
from skirmish.battles import collection, map_imports
from skirmish.battles import forecasts as forecasting
from skirmish.battles.battle_files import export_battle
from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE
from skirmish.battles.map_uploads import read_upload
from skirmish.battles.models import Battle, Submission
from skirmish.battles.studies import Balance
from skirmish.library import units
from skirmish.web.access.links import personal_path, sign_in_path
from tests.formats.maps.files import as_file, cottage, picture
from tests.formats.maps.houses import floor, house
from tests.rulesets.gurps.gcs_sheets import sheet
from tests.support.campaigns import Group
from tests.support.forms import Forms
from tests.support.server import Visitor
from tests.support.tables import Party, new_gm

# They do not refuse a POST, but store nothing and set no cookie.
CHANGE_NOTHING = {"battles", "ping", "call-recap"}
PASSWORD = "a long way round"
KEY = {"key": "first"}
HUT = as_file(house(floor(0, "h")))


class Host:
    """A GM's server with one of everything. Each sender is a browser of their own, and must pass the CSRF check."""

    def __init__(self):
        self.party = party = Party(collection.add_example(new_gm(), "standoff"))
        self.owner, self.table, self.revision = party.battle.owner, party.gm.table, party.gm.state()["revision"]
        self.owner.set_password(PASSWORD)
        self.owner.save()
        party.gm.client.force_login(self.owner)
        party.gm.client.post(f"{self.table}save-units/", {"units": [unit["id"] for unit in party.gm.state()["units"]]})
        self.entry, binned = units.owned_by(self.owner, "gurps")[:2]
        units.delete(binned)
        collection.delete(collection.copy(party.battle, "Old", with_units=False))
        self.gm, self.player, self.stranger = (Client(enforce_csrf_checks=True) for _each in range(3))
        self.gm.cookies, self.player.cookies = party.gm.client.cookies, party.blue.client.cookies

    @cached_property
    def group(self):
        """The battle as a campaign's first, with a unit left behind and a second battle prepared."""
        group = Group(battle=self.party.battle)
        self.prepared, self.member = group.prepare(), group.campaign.members.first()
        self.player.post(personal_path(self.member), headers={"X-CSRFToken": self.player.cookies["csrftoken"].value})
        collection.copy(self.party.battle, "Lone", with_units=False)
        group.press("handouts/upload/", text="Flee")
        return group

    def finished(self):
        page = self.group.page
        self.party.gm.do("finish")
        return page

    def seat_request(self):
        Client().post(self.group.links["players"], {"member": self.member.uid})
        return f"{self.group.page}requests/"

    def held_map(self):
        return f"/import/{map_imports.hold(self.owner, read_upload('inn.dd2vtt', as_file(cottage())))}/"

    def held_house(self):
        return f"{self.table}house/{map_imports.hold(self.owner, read_upload('hut.json', HUT))}/"

    def with_a_suggestion(self):
        state, uid = load(self.party.battle).state, self.party.battle.uid
        forces = Forces(state, side := state.sides[0].id)
        found = forces.suggestion(15, forces.applied(15, CHANCE), Rate(7, 10), is_near=True)
        cache.set(
            f"forecast/{uid}/report/balance",
            forecasting.Report(1.0, self.revision, 1, "done", 1, Balance(side, 0.7, found)),
        )
        return f"{self.table}balance/"

    def after(self, command):
        self.party.gm.do(command)
        return self.table


def form(client, page, **typed):
    """The first form on the page that goes to the route, as it was rendered."""

    def find(route):
        buttons = Forms(client.get(page).text, page).buttons
        address, fields = next(each for each in buttons if resolve(urlsplit(each[0]).path).url_name == route)
        return client, address, fields | typed

    return find


def script(client, address, **fields):
    """What one of the pages' scripts sends. A file is given as its name and contents."""
    return lambda _route: (client, address, fields)


def upload(client, address, name, data, **fields):
    return script(client, address, once="the-page's", file=(name, data), **fields)


SENDINGS = {
    "new-battle": lambda host: form(host.gm, "/new/", name="Ford"),
    **dict.fromkeys(
        ("example", "copy-battle", "delete-battle", "restore-battle", "empty-bin", "sign-out"),
        lambda host: form(host.gm, "/"),
    ),
    "language": lambda host: form(host.gm, "/", csrfmiddlewaretoken=[]),
    "upload-map": lambda host: upload(host.gm, "/import/upload/", "a.skirmish", export_battle(host.party.battle)),
    "upload-battle": lambda host: upload(
        host.gm, "/import/battle/upload/", "a.skirmish", export_battle(host.party.battle)
    ),
    "add-to-import": lambda host: upload(host.gm, f"{host.held_map()}upload/", "inn.png", picture()),
    **dict.fromkeys(("import", "cancel-import"), lambda host: form(host.gm, host.held_map())),
    "upload-house": lambda host: upload(host.gm, f"{host.table}house/upload/", "hut.json", HUT),
    "import-house": lambda host: form(host.gm, host.held_house()),
    "sign-in": lambda host: form(host.stranger, "/sign-in/", username=host.owner.username, password=PASSWORD),
    "sign-in-link": lambda host: form(host.stranger, sign_in_path(host.owner)),
    "sign-up": lambda host: form(host.stranger, "/sign-up/", username="new", password1=PASSWORD, password2=PASSWORD),
    "join": lambda host: form(host.stranger, host.party.link(host.party.sides[0]), name="Ann"),
    "seat": lambda host: form(host.stranger, f"{host.table}seat/{host.party.battle.seats.first().token}/"),
    "rename": lambda host: form(host.player, f"{host.table}rename/", name="Ann"),
    "replace-link": lambda host: form(host.player, f"{host.table}invite/"),
    "remove-seat": lambda host: form(host.gm, f"{host.table}invite/"),
    "branch": lambda host: form(host.gm, f"{host.table}replay/"),
    "open-replay": lambda host: form(host.gm, f"{host.after('finish')}replay/"),
    "survivors": lambda host: form(host.gm, f"{host.table}survivors/"),
    "save-units": lambda host: form(host.gm, f"{host.table}save-units/"),
    **dict.fromkeys(("forecast", "cancel-forecast"), lambda host: form(host.gm, f"{host.table}forecast/")),
    **dict.fromkeys(("balance", "cancel-balance"), lambda host: form(host.gm, f"{host.table}balance/")),
    "apply-balance": lambda host: form(host.gm, host.with_a_suggestion()),
    "chances": lambda host: script(host.gm, f"{host.table}report/chances/", once="the-page's"),
    "new-library-unit": lambda host: form(host.gm, "/library/freeform/new/unit/", name="Ogre"),
    "library-unit": lambda host: form(host.gm, f"/library/gurps/units/{host.entry.uid}/", name="Renamed"),
    **dict.fromkeys(
        ("delete-library-unit", "restore-library-unit", "empty-library-bin"),
        lambda host: form(host.gm, "/library/gurps/"),
    ),
    "upload-roster": lambda host: upload(host.gm, "/library/freeform/upload/", "a.csv", b"Name,HP\nRat,1", confirm=1),
    "commands": lambda host: script(host.gm, f"{host.table}commands/", command="finish", revision=host.revision, **KEY),
    "commands-with-file": lambda host: script(
        host.gm,
        f"{host.table}commands/upload/",
        command="import-sheet",
        unit=host.party.gm.state()["units"][0]["id"],
        file=("a.gcs", sheet()),
        revision=host.revision,
        **KEY,
    ),
    "upload-picture": lambda host: upload(
        host.gm, f"{host.table}picture/upload/", "a.png", picture(), revision=host.revision, **KEY
    ),
    "upload-portrait": lambda host: upload(
        host.gm,
        f"{host.table}portrait/upload/",
        "a.png",
        picture(),
        unit=host.party.id_of("Agent"),
        revision=host.revision,
        **KEY,
    ),
    "upload-library-portrait": lambda host: upload(
        host.gm, f"/library/gurps/units/{host.entry.uid}/portrait/upload/", "a.png", picture()
    ),
    "autopilot-step": lambda host: script(
        host.gm, f"{host.table}autopilot/step/", sides=" ".join(host.party.sides), since=host.revision, **KEY
    ),
    "chat": lambda host: script(host.player, f"{host.table}chat/", text="/roll 3d6", **KEY),
    "pause": lambda host: script(host.gm, f"{host.table}pause/", paused=1),
}


SENDINGS |= {
    "new-campaign": lambda host: form(host.gm, "/campaigns/new/", name="Saga"),
    **dict.fromkeys(
        ("delete-campaign", "campaign-add-battle", "take-out", "campaign-add-unit"),
        lambda host: form(host.gm, host.group.page),
    ),
    **dict.fromkeys(("record-result", "rest-party"), lambda host: form(host.gm, host.finished())),
    "bring-everyone": lambda host: form(host.gm, f"{host.group.page}battles/{host.prepared.uid}/"),
    "rename-campaign": lambda host: form(host.gm, host.group.page, name="Epic"),
    "campaign-unit": lambda host: form(host.gm, host.group.page, do="leave"),
    "campaign-new-unit": lambda host: form(host.gm, f"{host.group.page}roster/new/unit/", name="Ogre"),
    "campaign-new-hero": lambda host: form(host.player, f"{host.group.page}hero/new/unit/", name="Bard"),
    "campaign-hero": lambda host: form(host.player, f"{host.group.page}hero/"),
    "campaign-upload-hero": lambda host: upload(host.player, f"{host.group.page}hero/upload/", "a.gcs", sheet()),
    **dict.fromkeys(
        ("campaign-replace-link", "remove-member"), lambda host: form(host.gm, f"{host.group.page}invite/")
    ),
    "answer-request": lambda host: form(host.gm, host.seat_request()),
    "add-handout": lambda host: upload(host.gm, f"{host.group.page}handouts/upload/", "a.png", picture()),
    "change-handout": lambda host: form(host.gm, f"{host.group.page}handouts/"),
    "campaign-join": lambda host: form(host.stranger, f"{host.group.links['players']}?ask", name="Ann"),
    "campaign-seat": lambda host: form(host.stranger, personal_path(host.group.campaign.members.first())),
}


def send(client, address, fields):
    data = {name: SimpleUploadedFile(*each) if isinstance(each, tuple) else each for name, each in fields.items()}
    return client.post(address, data, headers={"X-CSRFToken": client.cookies["csrftoken"].value})


def routes(patterns, prefix="/"):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield each.name, re.sub(r"<.*?>", "1", f"{prefix}{each.pattern}")


@pytest.fixture
def host(db, settings, tmp_path):
    settings.DATA_DIR, settings.IS_SHARED_HOST, settings.OPEN_SIGN_UP = tmp_path, True, True
    return Host()


@pytest.fixture
def everything(settings, monkeypatch):
    """Reads all that the server keeps: its tables, its files, and what it was told to do about forecasts."""
    forecasts = []
    for name in ("begin", "cancel"):
        monkeypatch.setattr(forecasting, name, lambda battle_id, *_more: forecasts.append(battle_id))
    models = [model for model in apps.get_models() if model is not Submission]
    return lambda: (
        {model: list(model._default_manager.order_by("pk").values()) for model in models},
        sorted(settings.DATA_DIR.glob("*/*")),
        len(forecasts),
    )


def test_every_route_that_takes_a_post_is_walked(host):
    addresses = dict(routes(get_resolver().url_patterns))
    posted_to = {name for name, address in addresses.items() if host.party.gm.client.post(address).status_code != 405}
    assert posted_to - CHANGE_NOTHING == SENDINGS.keys()


@pytest.mark.parametrize("first_answer", ["arrives", "is lost"])
@pytest.mark.parametrize("route", SENDINGS)
def test_what_is_sent_twice_happens_once(host, everything, route, first_answer):
    client, address, fields = SENDINGS[route](host)(route)
    before, cookies = everything(), copy.deepcopy(client.cookies)
    first, after = send(client, address, fields), everything()
    assert first.status_code in (200, 302), first.text
    assert after != before or route in ("language", "seat", "campaign-seat")

    if first_answer == "is lost":
        client.cookies = cookies
    second = send(client, address, fields)
    assert everything() == after
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
    assert second.cookies.keys() == first.cookies.keys()
    if second.status_code == 302:
        assert client.get(second["Location"], follow=route.startswith("campaign")).status_code == 200


def seat_form(host, name="Ann"):
    return form(host.stranger, host.party.link(host.party.sides[0]), name=name)("join")


def test_a_form_rendered_afresh_or_with_no_key_is_carried_out_again(host):
    for _each in range(2):
        send(*seat_form(host))
    client, address, fields = seat_form(host)
    for _each in range(2):
        send(client, address, fields | {"once": []})
    assert [seat.name for seat in host.party.battle.seats.all()][2:] == ["Ann", "Ann 2", "Ann 3", "Ann 4"]


def test_each_button_of_one_form_is_a_request_of_its_own(host):
    client, address, fields = form(host.gm, "/")("copy-battle")
    assert send(client, address, fields).url != send(client, address, fields | {"only": "plan"}).url


def test_a_form_that_met_an_outage_can_be_sent_again(host, monkeypatch):
    def fail(*_arguments):
        raise OperationalError

    sending, host.gm.raise_request_exception = form(host.gm, "/")("example"), False
    with monkeypatch.context() as outage:
        outage.setattr(collection, "add_example", fail)
        assert send(*sending).status_code == 503
    assert send(*sending).status_code == 302


def test_a_form_whose_process_died_is_not_carried_out_again(host):
    send(*(sending := form(host.gm, "/")("example")))
    battles = Battle.objects.count()
    Submission.objects.update(status=None, made_at=timezone.now() - timedelta(minutes=1))
    assert (send(*sending).status_code, Battle.objects.count()) == (409, battles)


def test_answers_are_forgotten_after_a_day(host):
    send(*seat_form(host))
    Submission.objects.update(made_at=timezone.now() - timedelta(hours=25))
    send(*seat_form(host))
    assert Submission.objects.count() == 1


def overlap(gms):
    """Sends one rendering of a form from each of these at the same moment, and returns where they are led."""
    address, fields = next(each for each in Forms(gms[0].http.get("/").text, "/").buttons if "siege" in each[0])
    with ThreadPoolExecutor(len(gms)) as pool:
        return [reply.raise_for_status().url.path for reply in pool.map(lambda gm: gm.post(address, **fields), gms)]


def test_requests_that_overlap_make_one_battle(server, links):
    assert len(set(overlap([Visitor(server, links).as_gm()] * 6))) == 1
