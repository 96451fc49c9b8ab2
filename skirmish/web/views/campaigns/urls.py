"""The routes of a campaign, and those that it adds to each of its battles."""

from django.urls import path

from skirmish.web.views.campaigns import handouts, invitations, joining, overview, party

campaign_patterns = [
    path("", overview.show_campaign, name="campaign"),
    path("rename/", overview.rename_campaign, name="rename-campaign"),
    path("export/", overview.download_campaign, name="export-campaign"),
    path("delete/", overview.delete_campaign, name="delete-campaign"),
    path("battles/add/", overview.add_battle, name="campaign-add-battle"),
    path("battles/<slug:battle_id>/", overview.show_bringing, name="campaign-bringing"),
    path("battles/<slug:battle_id>/bring/", overview.bring_everyone, name="bring-everyone"),
    path("battles/<slug:battle_id>/record/", overview.record_result, name="record-result"),
    path("battles/<slug:battle_id>/take-out/", overview.take_out, name="take-out"),
    path("rest/", party.rest_party, name="rest-party"),
    path("roster/add/", party.add_from_library, name="campaign-add-unit"),
    path("roster/new/<slug:starter>/", party.create_unit, name="campaign-new-unit"),
    path("roster/units/<slug:unit_id>/", party.change_unit, name="campaign-unit"),
    path("portrait/<str:file>", party.show_portrait, name="campaign-portrait"),
    path("hero/", party.choose_hero, name="campaign-hero"),
    path("hero/upload/", party.choose_hero, name="campaign-upload-hero"),
    path("hero/new/<slug:starter>/", party.create_hero, name="campaign-new-hero"),
    path("invite/", invitations.show_invitations, name="campaign-invitations"),
    path("invite/replace/", invitations.replace_link, name="campaign-replace-link"),
    path("members/", invitations.show_members, name="campaign-members"),
    path("members/<slug:member_id>/remove/", invitations.remove_member, name="remove-member"),
    path("requests/", invitations.show_requests, name="campaign-requests"),
    path("requests/answer/", invitations.answer_request, name="answer-request"),
    path("handouts/", handouts.manage_handouts, name="campaign-handouts"),
    path("handouts/upload/", handouts.add_handout, name="add-handout"),
    path("handouts/<slug:handout_id>/", handouts.change_handout, name="change-handout"),
    path("handouts/<slug:handout_id>/picture/", handouts.show_own_picture, name="campaign-handout-picture"),
    path("join/<slug:token>/", joining.join, name="campaign-join"),
    path("join/<slug:token>/asked/", joining.await_approval, name="campaign-asked"),
    path("seat/<slug:token>/", joining.return_to_seat, name="campaign-seat"),
    path("watch/<slug:token>/", joining.watch, name="campaign-watch"),
    path("play/", joining.play, name="campaign-play"),
]

battle_patterns = [
    path("follow/", joining.follow_group, name="follow-group"),
    path("campaign/join/<slug:token>/", joining.recognise, name="recognise"),
    path("handouts/", handouts.read_handouts, name="handouts"),
    path("handouts/<slug:handout_id>/picture/", handouts.show_picture, name="handout-picture"),
]
