"""A PostgreSQL server of the tests' own, on 127.0.0.1 and in a temporary folder."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from tutor_core.records import new_id

PASSWORD = "open@sesame/4711"


def programs():
    """Debian keeps the server's programs off the PATH."""
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    return next((one.parent for one in (*on_path, *Path("/usr/lib/postgresql").glob("*/bin/initdb"))), None)


class Postgres:
    def __init__(self):
        # Not under pytest's folder, which only its owner can enter: PostgreSQL refuses to run as root.
        self._folder, self._process = Path(tempfile.mkdtemp(prefix="rehearse-postgres-")), None
        self._as = {"cwd": self._folder}
        (self._folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            self._as["user"] = "nobody"
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, "nobody")
        options = [
            "--username=school",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run([programs() / "initdb", "data", *options], check=True, capture_output=True, **self._as)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]

    def url(self, name="postgres", password=PASSWORD):
        return f"postgresql://school:{quote(password, safe='')}@127.0.0.1:{self.port}/{name}"

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [programs() / "postgres", "-D", "data", *options], stderr=log, **self._as
            )
        while self._process.poll() is None:
            try:
                return psycopg.connect(self.url(), connect_timeout=5).close()
            except psycopg.OperationalError:
                time.sleep(0.05)
        return pytest.fail(f"PostgreSQL did not start: {(self._folder / 'log').read_text()}")

    def stop(self):
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait()

    def new_database(self):
        sql(self.url(), f"CREATE DATABASE {(name := f'school_{new_id()}')}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)


def sql(url, statement, *values):
    with psycopg.connect(url, autocommit=True, client_encoding="utf8") as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


@pytest.fixture(scope="session")
def postgres():
    if programs() is None:
        pytest.skip("PostgreSQL's server is not installed.")
    server = Postgres()
    try:
        server.start()
        yield server
    finally:
        server.close()


@pytest.fixture
def database(postgres):
    """The URL of an empty one."""
    url = postgres.new_database()
    yield url
    sql(postgres.url(), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
