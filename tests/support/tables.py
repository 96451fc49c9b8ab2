"""People at a stored battle, each with a Django test client of their own."""

import secrets

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from skirmish.battles.collection import add_example
from skirmish.battles.commands import create
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.engine.execution import Outcome
from skirmish.web.access.links import invitation_paths
from tests.formats.maps.files import picture


class Guest:
    def __init__(self, battle, client=None):
        self.client = client or Client()
        self.table = f"/battles/{battle.uid}/"

    def get(self, path="", **query):
        return self.client.get(self.table + path, query)

    def post(self, path, /, **fields):
        return self.client.post(self.table + path, {"key": secrets.token_hex(8), **fields})

    def state(self, **query):
        return self.get("state.json", **query).json()

    def unit(self, name):
        return next(unit for unit in self.state()["units"] if unit["name"] == name)

    def send(self, command, **fields):
        if "revision" not in fields:
            fields["revision"] = self.state()["revision"]
        return self.post("commands/", command=command, **fields)

    def portray(self, unit, data=None, revision=None):
        file = SimpleUploadedFile("face.png", data or picture())
        return self.post("portrait/upload/", unit=unit, file=file, revision=revision or self.state()["revision"])

    def do(self, command, **fields):
        reply = self.send(command, **fields)
        assert reply.status_code == 200, reply.content
        return reply.json()


class Party:
    def __init__(self, battle):
        self.battle = battle
        self.gm = Guest(battle)
        self.gm.client.force_login(battle.owner)
        self.sides = [side["id"] for side in self.gm.state()["sides"]]
        self.blue, self.red = (self.seat(side, f"Player {rank}") for rank, side in enumerate(self.sides[:2]))
        self.spectator = Guest(battle)
        self.spectator.client.get(self.link(SPECTATORS))

    @classmethod
    def at_tavern(cls):
        return cls(add_example(new_gm(), "tavern"))

    @classmethod
    def at(cls, scene):
        return cls(create(new_gm(), Outcome(scene.state)))

    def link(self, viewpoint):
        return invitation_paths(self.battle)[viewpoint]

    def seat(self, side, name, client=None):
        guest = Guest(self.battle, client)
        guest.seat = guest.client.post(self.link(side), {"name": name}).url.rpartition("=")[2]
        return guest

    def id_of(self, name):
        return self.gm.unit(name)["id"]


def new_gm():
    return User.objects.create_user(f"gm-{secrets.token_hex(4)}")
