"""Throw-away PostgreSQL and Redis on loopback, from the programs that Debian installs."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.server import free_port, is_listening, wait_until


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


def find_program(name):
    """Debian keeps some of them off an ordinary user's PATH."""
    folders = [*os.get_exec_path(), "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders)) or missing(f"the program {name}")


def self_signed(folder):
    """The files of a certificate for 127.0.0.1, and of its key."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem"
    name = "-subj /CN=skirmish -addext subjectAltName=IP:127.0.0.1"
    openssl = [find_program("openssl"), *request.split(), *name.split()]
    subprocess.run(openssl, cwd=folder, capture_output=True, check=True)
    return folder / "fullchain.pem", folder / "privkey.pem"


def require_hosting_extra():
    try:
        import channels_redis  # noqa: F401
        import psycopg  # noqa: F401
    except ImportError:
        missing("the hosting extra: uv sync --extra hosting")


class Service:
    """A program with a port and a folder, which keeps both when it is stopped and started again."""

    stop_signal = signal.SIGTERM
    process = None

    def __init__(self):
        self.port = free_port()
        self.account = {}

    def __enter__(self):
        # Not under pytest's tmp_path, which no other account may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="skirmish-service-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def command(self):
        raise NotImplementedError

    def start(self):
        """Returns once it answers."""
        with (self.folder / "service.log").open("a") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log, **self.account)
        wait_until(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, self.log

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)

    def restart(self):
        self.stop()
        self.start()

    def is_ready(self):
        return is_listening(self.port)

    @property
    def log(self):
        return (self.folder / "service.log").read_text()


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def prepare(self):
        require_hosting_extra()

    def command(self):
        return [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Postgres(Service):
    # Its "fast" shutdown, which does not wait for clients to leave.
    stop_signal = signal.SIGINT

    def __init__(self, **settings):
        super().__init__()
        self.settings = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": "", **settings}

    def prepare(self):
        require_hosting_extra()
        initdb = find_program("initdb")
        if os.geteuid() == 0:  # It refuses to run as root.
            self.account = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(self.folder, "postgres")
        options = ["--username=skirmish", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *options, "data"], cwd=self.folder, capture_output=True, check=True, **self.account)

    def command(self):
        return [find_program("postgres"), "-D", "data", *(f"--{name}={value}" for name, value in self.settings.items())]

    def is_ready(self):
        import psycopg

        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def url_of(self, database):
        return f"postgres://skirmish@127.0.0.1:{self.port}/{database}"

    def connect(self, url=None):
        import psycopg

        return psycopg.connect(url or self.url_of("postgres"), autocommit=True)

    def new_database(self, encoding="UTF8"):
        """The address of an empty one."""
        name = f"battles_{secrets.token_hex(4)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return self.url_of(name)


def shared_by_workers(postgres, redis):
    """The environment for several `Server`s, which must also be given one data folder."""
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
