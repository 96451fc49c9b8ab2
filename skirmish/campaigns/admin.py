"""Campaigns in the read-only admin. It leaves out the tokens, which would let their reader in."""

from skirmish.accounts.admin import ReadOnlyAdmin, site
from skirmish.campaigns.models import Campaign, Chapter, Handout, Member, RosterUnit

site.register(Campaign, ReadOnlyAdmin, list_display=("name", "owner", "ruleset"), exclude=("players_token", "tv_token"))
site.register(Chapter, ReadOnlyAdmin, list_display=("battle", "campaign", "status"), list_filter=("campaign",))
site.register(Member, ReadOnlyAdmin, list_display=("name", "campaign"), list_filter=("campaign",), exclude=("token",))
site.register(RosterUnit, ReadOnlyAdmin, list_display=("name", "campaign", "member", "fate"), list_filter=("campaign",))
site.register(Handout, ReadOnlyAdmin, list_display=("title", "campaign", "member"), list_filter=("campaign",))
