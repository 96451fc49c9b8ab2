"""Commands that come with a file, such as a character sheet."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from skirmish.formats.files import check_size
from skirmish.rules.engine.command import Command, inputs_of
from skirmish.rules.engine.execution import read_command
from skirmish.rules.engine.inputs import Upload
from skirmish.rules.ruleset import ruleset_of
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.views.commands import carry_out


@require_POST
def post_command_with_file(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    return carry_out(request, access, partial(_with_files, request, access))


def _with_files(request: HttpRequest, access: BattleAccess) -> Command:
    """The command with its files read.

    The files are read here, outside the battle's transaction, and only for someone who may give the command.
    """
    command = read_command(access.loaded.state, access.actor, request.POST.dict())
    readers = {reader.key: reader for reader in ruleset_of(access.loaded.state).file_readers}
    contents: dict[str, Any] = {}
    for name, field in inputs_of(type(command)).items():
        if isinstance(field, Upload) and isinstance(file := request.FILES.get(name), UploadedFile):
            check_size(file.size or 0)
            contents[name] = readers[field.reader].read(file.read(), file.name or "")
    return replace(command, **contents)
