from django.urls import include, path
from django.views.i18n import set_language

from skirmish.web.views import (
    accounts,
    attachments,
    autopilot,
    battles,
    commands,
    forecast,
    fragments,
    imports,
    invitations,
    joining,
    library,
    pictures,
    printing,
    replay,
    report,
    table,
    talk,
)

battle_patterns = [
    path("", table.show_table, name="table"),
    path("state.json", table.show_state, name="state"),
    path("commands/", commands.post_command, name="commands"),
    path("commands/upload/", attachments.post_command_with_file, name="commands-with-file"),
    path("preview/", commands.preview_command, name="preview"),
    path("card/", fragments.show_card, name="card"),
    path("ruler/", fragments.show_ruler, name="ruler"),
    path("tools/", fragments.show_tools, name="tools"),
    path("properties/", fragments.show_properties, name="properties"),
    path("settings/", fragments.show_settings, name="settings"),
    path("chat/", talk.post_message, name="chat"),
    path("ping/", talk.post_ping, name="ping"),
    path("pause/", talk.pause, name="pause"),
    path("autopilot/", autopilot.show_switches, name="autopilot"),
    path("autopilot/step/", autopilot.post_step, name="autopilot-step"),
    path("forecast/", forecast.show_forecast, name="forecast"),
    path("forecast/results/", forecast.show_results, name="forecast-results"),
    path("forecast/cancel/", forecast.cancel_forecast, name="cancel-forecast"),
    path("replay/", replay.show_replay, name="replay"),
    path("replay/step/", replay.show_step, name="replay-step"),
    path("replay/branch/", replay.branch, name="branch"),
    path("replay/open/", replay.open_replay, name="open-replay"),
    path("picture/upload/", pictures.upload_picture, name="upload-picture"),
    path("picture/<str:file>", pictures.show_picture, name="picture"),
    path("report/", report.show_report, name="report"),
    path("survivors/", report.carry_on, name="survivors"),
    path("save-units/", report.save_units, name="save-units"),
    path("print/", printing.show_pages, name="print"),
    path("print/cards/", printing.show_cards, name="print-cards"),
    path("plan.svg", printing.download_plan, name="plan-svg"),
    path("invite/", invitations.show_invitations, name="invitations"),
    path("invite/replace/", invitations.replace_link, name="replace-link"),
    path("invite/unseat/", invitations.remove_seat, name="remove-seat"),
    path("join/<slug:token>/", joining.take_seat, name="join"),
    path("seat/<slug:token>/", joining.return_to_seat, name="seat"),
    path("watch/<slug:token>/", joining.watch, name="watch"),
    path("copy/", battles.copy_battle, name="copy-battle"),
    path("export/", battles.download_battle, name="export-battle"),
    path("delete/", battles.delete_battle, name="delete-battle"),
    path("restore/", battles.restore_battle, name="restore-battle"),
]

library_patterns = [
    path("", library.show_library, name="library"),
    path("roster.csv", library.export_library, name="export-library"),
    path("upload/", library.upload_roster, name="upload-roster"),
    path("new/<slug:starter>/", library.create_unit, name="new-library-unit"),
    path("units/<slug:unit_id>/", library.edit_unit, name="library-unit"),
    path("units/<slug:unit_id>/delete/", library.delete_unit, name="delete-library-unit"),
    path("units/<slug:unit_id>/restore/", library.restore_unit, name="restore-library-unit"),
]

urlpatterns = [
    path("", battles.list_battles, name="battles"),
    path("new/", battles.create_battle, name="new-battle"),
    path("import/upload/", imports.upload_map, name="upload-map"),
    path("import/<slug:ticket>/", imports.confirm_import, name="import"),
    path("import/<slug:ticket>/preview/", imports.preview_import, name="import-preview"),
    path("import/<slug:ticket>/picture/", imports.show_held_picture, name="import-picture"),
    path("import/<slug:ticket>/cancel/", imports.cancel_import, name="cancel-import"),
    path("examples/<slug:key>/", battles.open_example, name="example"),
    path("battles/<slug:battle_id>/", include(battle_patterns)),
    path("library/", library.open_library, name="libraries"),
    path("library/<slug:key>/", include(library_patterns)),
    path("language/", set_language, name="language"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/<slug:token>/", accounts.use_sign_in_link, name="sign-in-link"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
]

handler400 = "skirmish.web.views.errors.bad_request"
handler403 = "skirmish.web.views.errors.forbidden"
handler404 = "skirmish.web.views.errors.not_found"
handler500 = "skirmish.web.views.errors.server_error"
