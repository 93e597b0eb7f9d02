"""The real command, in processes of its own. WHETSTONE_COMMAND names an installed one to try instead."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

INSTALLED = os.environ.get("WHETSTONE_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
POSTGRESQL = os.environ.get("DATABASE_URL", "")


class Site:
    """Works in `folder`, which is outside the checkout."""

    def __init__(self, folder, database_url="", **variables):
        self.folder, self.data = folder, folder / "data"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "WHETSTONE_", "PYTHONPATH"))}
        self.env = inherited | {"WHETSTONE_DATA": str(self.data), "DATABASE_URL": database_url} | variables

    def run(self, *arguments):
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def start(self, port, *arguments, **popen):
        log = self.folder / f"serve-{port}.log"
        with log.open("w") as out:
            command = [*COMMAND, "serve", "--port", str(port), *arguments]
            process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=out, stderr=out, **popen)
        return Server(process, f"http://127.0.0.1:{port}", log)

    @contextmanager
    def serving(self, *arguments):
        server = self.start(free_port(), *arguments)
        try:
            yield server
        finally:
            server.process.send_signal(signal.SIGTERM)
            server.process.wait(30)


class Server:
    def __init__(self, process, url, log):
        self.process, self.url, self.log = process, url, log

    def ready(self):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if "Whetstone is at" in self.log.read_text():
                    self.client().get("/healthz").raise_for_status()
                    return self
            except httpx.TransportError:
                pass
            time.sleep(0.1)
        raise AssertionError(f"The server did not start: {self.log.read_text()}")

    def client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=60, verify=False, **options)

    @property
    def setup_path(self):
        return re.search(r"/setup/\S+", self.log.read_text())[0]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """Another program, once it listens. Without it a test is skipped, except in CI."""
    if not (program := shutil.which(command[0], path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {command[0]}.")
    process = subprocess.Popen([program, *command[1:]], **options)
    try:
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        assert process.poll() is None
        yield
    finally:
        process.terminate()
        process.wait(30)


def submit(client, path, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return client.post(path, data={"csrfmiddlewaretoken": token, **fields})


@contextmanager
def empty_database():
    """The address of a new database beside the tests' own; without PostgreSQL, none, which means SQLite."""
    if not POSTGRESQL:
        yield ""
        return
    name = f"test_whetstone_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRESQL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(POSTGRESQL)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
