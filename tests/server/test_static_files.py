import asyncio
import re
import zipfile

import httpx
import pytest

from skirmish.server.body_limit import BodyLimit
from skirmish.server.static_files import LAYOUT, collect_static_files, static_hash, with_static_files
from tests.support.server import ROOT


@pytest.fixture
def browser(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


def test_a_pages_files_are_compressed_and_kept_for_good(browser):
    address = re.search(r"/static/[0-9a-f]{12}/css/base.css", browser.get("/sign-in/").text)[0]
    reply = browser.get(address)
    assert reply.text.startswith(":root {")
    assert (reply.headers["Content-Encoding"], "immutable" in reply.headers["Cache-Control"]) == ("gzip", True)
    assert reply.headers.keys().isdisjoint({"etag", "last-modified", "server"})


def test_a_stylesheets_imports_are_joined_into_it(browser):
    joined = browser.get("/static/css/table-page.css").text
    assert "@import" not in joined
    assert LAYOUT.sub("", (ROOT / "static/css/map.css").read_text("utf-8")) in joined
    assert "(max-width: 560px) {\n" + LAYOUT.sub("", (ROOT / "static/css/phone.css").read_text("utf-8")) + "}" in joined


def test_only_indentation_and_whole_lines_of_comment_are_stripped(browser):
    source = (
        '// Why.\n/* Two\n   lines. */\nif (a) {\n  /** @type {B} */ (b).go("http://c"); // Here.\n  /* Or. */\n}\n'
    )
    assert LAYOUT.sub("", source) == 'if (a) {\n/** @type {B} */ (b).go("http://c"); // Here.\n}\n'
    assert browser.get("/static/js/table/main.js").text.lstrip().startswith("import ")


def test_an_address_without_the_hash_is_checked_each_time(browser):
    reply = browser.get(address := "/static/vendor/htmx/htmx.min.js")
    assert (reply.status_code, reply.headers["Cache-Control"]) == (200, "max-age=0, public")
    assert reply.headers["Content-Type"].startswith("text/javascript")
    assert browser.get(address, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize("address", ["/static/%2e%2e/%2e%2e/secret-key", "/static/000000000000/css/base.css"])
def test_nothing_else_is_served(browser, address):
    assert browser.get(address).status_code == 404


def test_a_backup_leaves_them_out(server, tmp_path):
    server.run("backup", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert [name for name in archive.namelist() if "static" in name] == []


def test_they_are_collected_again_only_after_a_change_or_an_interruption(settings, tmp_path, request):
    def start():
        static_hash.cache_clear()
        settings.STATIC_ROOT = tmp_path / "collected"  # Django then makes the storage anew.
        return collect_static_files()

    request.addfinalizer(static_hash.cache_clear)
    (sources := tmp_path / "sources").mkdir()
    (sources / "a.js").write_text("first")
    settings.STATICFILES_DIRS = [sources]
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]

    first = start()
    (first / "a.js").write_text("half")
    assert (start() / "a.js").read_text() == "half"
    first.with_suffix(".finished").unlink()
    assert (start() / "a.js").read_text() == "first"

    (sources / "a.js").write_text("other")
    assert ((start() / "a.js").read_text(), first.exists()) == ("other", False)


def test_in_debug_an_edit_needs_no_restart(settings, tmp_path):
    async def fetch():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(application)) as client, asyncio.timeout(30):
            return (await client.get("http://localhost/static/a.js")).text

    (tmp_path / "a.js").write_text("first")
    settings.DEBUG, settings.STATICFILES_DIRS = True, [tmp_path]
    application = BodyLimit(with_static_files(None))
    assert asyncio.run(fetch()) == "first"
    (tmp_path / "a.js").write_text("second")
    assert asyncio.run(fetch()) == "second"
