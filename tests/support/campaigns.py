"""A GM and the members of a campaign, each with a Django test client of their own."""

from django.test import Client

from skirmish.battles.collection import add_example
from skirmish.battles.models import Battle
from skirmish.campaigns import roster
from skirmish.web.access.links import campaign_paths
from tests.support.tables import Guest, new_gm


class Group:
    """It starts in an example battle, or with a `ruleset` in none."""

    def __init__(self, example="tavern", ruleset=None, battle=None):
        self.owner, self.client = battle.owner if battle else new_gm(), Client()
        self.client.force_login(self.owner)
        self.first = None if ruleset else battle or add_example(self.owner, example)
        fields = {"ruleset": ruleset or self.first.ruleset, "battle": self.first.uid if self.first else ""}
        self.page = self.client.post("/campaigns/new/", {"name": "Saga", **fields}).url

    @property
    def campaign(self):
        return self.owner.campaigns.get(uid=self.page.split("/")[2])

    @property
    def links(self):
        return campaign_paths(self.campaign)

    def gm(self, battle):
        return Guest(battle, self.client)

    def press(self, path, **fields):
        """The page that follows."""
        reply = self.client.post(self.page + path, fields, follow=True)
        assert reply.status_code == 200, reply.status_code
        return reply.text

    def prepare(self, name="Cellar"):
        size = {"cols": 20, "rows": 20, "cell_m": 1, "grid_kind": "square", "move_limit_m": 15}
        fields = {"name": name, "ruleset": self.campaign.ruleset, "sides": "Heroes\nRats", **size}
        address = self.client.post(f"/new/?campaign={self.campaign.uid}", fields).url
        return Battle.objects.get(uid=address.split("/")[2])

    def bring(self, battle, **fields):
        return self.press(f"battles/{battle.uid}/bring/", **fields)

    def record(self, battle):
        return self.press(f"battles/{battle.uid}/record/")

    def join(self, name, hero=None):
        (client := Client()).post(self.links["players"], {"name": name})
        if hero:
            assert client.post(f"{self.page}hero/", {"take": self.roster[hero].uid}).status_code == 302
        return client

    def lands(self, client, link="players"):
        """At the table that a link leads this browser to, or None."""
        path = client.get(self.links[link], follow=True).request["PATH_INFO"]
        return Guest(Battle.objects.get(uid=path.split("/")[2]), client) if path.startswith("/battles/") else None

    @property
    def roster(self):
        return {each.name: each for each in roster.as_it_stands(self.campaign)}

    def hit_points(self, name):
        return self.roster[name].unit.sheet["hp"]
