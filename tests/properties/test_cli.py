"""Whatever is on the command line, `skirmish` does the work or says why it cannot.

Only the subcommands that end by themselves and leave the data folder in place are tried.
"""

import io
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from django.db import connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from skirmish.battles.cache import forget_all
from skirmish.battles.collection import add_example
from skirmish.cli.main import main
from skirmish.formats.maps.options import QUESTIONS
from tests.formats.maps import files as maps
from tests.properties.effort import tried
from tests.properties.fitness import as_battle_file, as_postgresql_would
from tests.properties.moments import moments
from tests.properties.typed import junk, within
from tests.support.tables import new_gm

# No argument can hold a NUL, and bytes that are no text arrive as low surrogates. With no slash, no path leads out.
words = junk.map(lambda text: text.translate({0: "", 0xD800: "\udcff", ord("/"): "", ord("\\"): ""}))
files = st.sampled_from(["map.dd2vtt", "battle.skirmish", "empty", "."]) | words
options = st.sampled_from([*QUESTIONS]).flatmap(
    lambda name: (within(QUESTIONS[name]) | words).map(f"--{name.replace('_', '-')}={{}}".format)
)
# For each subcommand: sound arguments, and what might be typed in their place.
SUBCOMMANDS = {
    "inspect": {"map.dd2vtt": files},
    "import": {"map.dd2vtt": files, "--json": options},
    "export": {"BATTLE": words, "saved.skirmish": files},
    "demo": {"tavern": words, "--json": words},
    "link": {"--port": words, "8000": words},
    "adduser": {"marta": words},
    "passwd": {"GM": words},
    "simulate": {"battle.skirmish": files, "--runs=1": st.just("--runs=0"), "--jobs=1": words.map("--jobs={}".format)},
}


@pytest.fixture
def skirmish(db):
    """Runs it in this process, in a new folder. Gives its exit code and what it printed, and takes its writes back."""
    battle = add_example(new_gm(), "tavern")
    known = {"BATTLE": battle.uid, "GM": battle.owner.username}
    fight = as_battle_file(next(state for state in moments("monastyr") if state.turn.acting))
    contents = {"map.dd2vtt": maps.as_file(maps.cottage(image=None)), "battle.skirmish": fight, "empty": b""}

    def run(*arguments):
        printed, code = io.StringIO(), 0
        with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(printed), redirect_stderr(printed):
            for name, data in contents.items():
                Path(name).write_bytes(data)
            with transaction.atomic(), patch("sys.stdin", io.StringIO("a long enough phrase\n")):
                try:
                    main([known.get(each, each) for each in arguments])
                except SystemExit as stop:
                    code = stop.code
                transaction.set_rollback(True)
        forget_all()
        return code, printed.getvalue()

    # Django is set up already, and a migration cannot run in a test's transaction.
    with patch("skirmish.cli.startup.migrate"), patch("django.setup"), connection.execute_wrapper(as_postgresql_would):
        yield run


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_the_sound_arguments_work(skirmish, name):
    code, printed = skirmish(name, *SUBCOMMANDS[name])
    assert code == 0, printed


@pytest.mark.parametrize("name", SUBCOMMANDS)
@tried(25)
@given(data=st.data())
def test_any_other_argument_works_or_is_refused(skirmish, name, data):
    arguments = SUBCOMMANDS[name]
    retyped = data.draw(st.sampled_from([*arguments]))
    code, printed = skirmish(name, *(data.draw(arguments[each]) if each == retyped else each for each in arguments))
    if code:
        complaint = printed if code == 2 else code
        assert complaint.startswith("skirmish: ")
