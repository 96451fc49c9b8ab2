"""The blocks of docs/hosting.md, so that the tests run what a reader would copy."""

import re
import ssl
from pathlib import Path

from tests.hosting.services import Service, find_program, self_signed
from tests.support.server import free_port

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs" / "hosting.md").read_text(), re.DOTALL | re.MULTILINE)


def block(having, replacing=()):
    (text,) = (each for each in BLOCKS if having in each)
    for old, new in dict(replacing).items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def variables(having):
    return dict(line.split("=", 1) for line in block(having).splitlines())


class Nginx(Service):
    """The manual's configuration with other ports and paths, and a self-signed certificate."""

    def __init__(self):
        super().__init__()
        self.plain_port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"

    def before(self, first, second):
        self.workers = first, second
        return self

    def prepare(self):
        self.trust = ssl.create_default_context(cafile=self_signed(self.folder)[0])
        changes = {
            "server 127.0.0.1:8001": f"server 127.0.0.1:{self.workers[0].port}",
            "# server 127.0.0.1:8002": f"server 127.0.0.1:{self.workers[1].port}",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "https://maps.example.org": self.url,
            "/etc/letsencrypt/live/maps.example.org": self.folder,
            "/var/log/nginx": self.folder,
        }
        scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        http = f"access_log off; {scratch}\n{block('upstream skirmish', changes)}"
        main = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        (self.folder / "nginx.conf").write_text(f"{main}\nhttp {{ {http} }}")

    def command(self):
        return [find_program("nginx"), "-e", "stderr", "-p", self.folder, "-c", "nginx.conf"]

    @property
    def access_log(self):
        return (self.folder / "skirmish.log").read_text()
