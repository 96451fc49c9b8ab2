"""Commands that come with a file, such as a character sheet."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import read_command
from skirmish.rules.ruleset import ruleset_of
from skirmish.web.access.requests import open_battle
from skirmish.web.uploads import with_files
from skirmish.web.views.pictures import carry_out_storing


@require_POST
def post_command_with_file(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)

    def make_command(stored: list[str]) -> Command:
        """The files are read outside the battle's transaction, and only for someone who may give the command."""
        command = read_command(state := access.loaded.state, access.actor, request.POST.dict())
        return with_files(command, ruleset_of(state), request, stored)

    return carry_out_storing(request, access, make_command)
