"""The Invite dialog of a campaign: its two links, its members, and those who ask for their seats back."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from skirmish.campaigns import members, seat_requests
from skirmish.campaigns.models import Campaign
from skirmish.rules.engine.inputs import one_line
from skirmish.web.access.campaigns import own_campaign
from skirmish.web.access.links import Invitation, campaign_paths, invite_dialog, personal_path, shareable


@require_safe
def show_invitations(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return invitations_to(request, own_campaign(request, campaign_id))


def invitations_to(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    links = {name: Invitation(name, shareable(request, path)) for name, path in campaign_paths(campaign).items()}
    return invite_dialog(request, "campaigns/invitations.html", {**_members(request, campaign), **links})


@require_safe
def show_members(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return render(request, "campaigns/member_swap.html", _members(request, own_campaign(request, campaign_id)))


@require_POST
def replace_link(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign = own_campaign(request, campaign_id)
    (members.replace_tv_link if request.POST.get("viewpoint") == "tv" else members.replace_players_link)(campaign)
    return redirect("campaign-invitations", campaign_id)


@require_POST
def remove_member(request: HttpRequest, campaign_id: str, member_id: str) -> HttpResponse:
    """With `only_link` the member stays, and only their personal link is replaced."""
    for member in own_campaign(request, campaign_id).members.filter(uid=member_id):
        if "only_link" in request.POST:
            members.replace_personal_link(member)
        else:
            members.remove(member, with_link="with_link" in request.POST)
    return redirect("campaign-invitations", campaign_id)


@require_safe
def show_requests(request: HttpRequest, campaign_id: str) -> HttpResponse:
    waiting = [(each.code, each.member.name) for each in seat_requests.waiting(own_campaign(request, campaign_id))]
    return render(request, "campaigns/requests.html", {"campaign_id": campaign_id, "requests": waiting})


@require_POST
def answer_request(request: HttpRequest, campaign_id: str) -> HttpResponse:
    code = one_line(request.POST.get("code", ""))
    seat_requests.answer(own_campaign(request, campaign_id), code, approve="approve" in request.POST)
    return redirect("campaign-requests", campaign_id)


def _members(request: HttpRequest, campaign: Campaign) -> dict[str, object]:
    links = [(each, shareable(request, personal_path(each))) for each in campaign.members.all()]
    return {"campaign": campaign, "members": links}
