"""Commands that come with a file, such as a character sheet."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from skirmish.formats.files import check_size
from skirmish.pictures import store
from skirmish.rules.engine.command import Command, inputs_of
from skirmish.rules.engine.execution import read_command
from skirmish.rules.engine.inputs import Upload
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.file_reader import WithPortrait
from skirmish.rules.ruleset import ruleset_of
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.views.pictures import carry_out_storing


@require_POST
def post_command_with_file(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    return carry_out_storing(request, access, partial(_with_files, request, access))


def _with_files(request: HttpRequest, access: BattleAccess, stored: list[str]) -> Command:
    """The command with its files read.

    The files are read here, outside the battle's transaction, and only for someone who may give the command.
    """
    command = read_command(access.loaded.state, access.actor, request.POST.dict())
    readers = {reader.key: reader for reader in ruleset_of(access.loaded.state).file_readers}
    contents: dict[str, Any] = {}
    for name, field in inputs_of(type(command)).items():
        if isinstance(field, Upload) and isinstance(file := request.FILES.get(name), UploadedFile):
            check_size(file.size or 0)
            read = readers[field.reader].read(file.read(), file.name or "")
            contents[name] = _with_portrait(read, stored) if isinstance(read, WithPortrait) and read.picture else read
    return replace(command, **contents)


def _with_portrait(read: WithPortrait, stored: list[str]) -> WithPortrait:
    """What was read, with its picture stored. A bad picture is no reason to refuse the rest of the file."""
    try:
        stored.append(store.store(store.re_encode(read.picture, as_portrait=True)))
    except Refusal as refusal:
        return replace(read, picture=b"", portrait_fault=refusal.reason)
    return replace(read, picture=b"", portrait=stored[-1])
