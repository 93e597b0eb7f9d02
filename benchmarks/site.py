"""A real server on loopback, with a data folder and a database of its own, for benchmarks to sign in to.

with own_site("postgresql") as site:  # Django now uses this site, so models can be imported
    make_accounts("agnes")
    site.start()
    site.sign_in("agnes").get("/")
"""

import argparse
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import django
import httpx
from django.contrib.auth import get_user_model
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection

from benchmarks.cluster import Cluster, own_cluster
from tests.site.servers import Server, Site, submit

if TYPE_CHECKING:
    from campaigns.models import User

DATABASES = ("postgresql", "sqlite")
PASSWORD = secrets.token_urlsafe(12)


class OwnSite:
    server: Server

    def __init__(self, commands: Site, port: int, cluster: Cluster | None) -> None:
        self.commands, self.port, self.cluster = commands, port, cluster
        self.running = False
        self._earlier_logs = ""

    def start(self, *arguments: str, **popen: Any) -> None:
        """Takes the arguments of `whetstone serve`, and returns once it answers."""
        self.server = self.commands.start(self.port, *arguments, start_new_session=True, **popen)
        self.running = True
        self.server.ready()

    def kill(self) -> None:
        """The server and its workers at once, with no chance to tidy up."""
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.server.process.pid, signal.SIGKILL)
            self.server.process.wait()
            self._earlier_logs, self.running = self.log, False
            deadline = time.monotonic() + 10
            while not _is_free(self.port) and time.monotonic() < deadline:
                time.sleep(0.01)

    @property
    def log(self) -> str:
        """What every server so far has printed."""
        return self._earlier_logs + (self.server.log.read_text() if self.running else "")

    def workers(self) -> list[int]:
        """Their process ids, on Linux."""
        lists = Path(f"/proc/{self.server.process.pid}/task").glob("*/children")
        pids = [int(pid) for children in lists for pid in children.read_text().split()]
        return [pid for pid in pids if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    def sign_in(self, username: str) -> httpx.Client:
        """A client that can also post, as it sends the CSRF header."""
        client: httpx.Client = self.server.client()
        if submit(client, "/sign-in", username=username, password=PASSWORD).status_code != 302:
            raise RuntimeError(f"{username} could not sign in.")
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client


@contextmanager
def own_site(database: str, first_port: int = 8600, **variables: str) -> Iterator[OwnSite]:
    """Migrated, but not yet serving. Once for each process, as Django is set up on it. DATABASE_URL is ignored."""
    # Runs side by side begin at different ports, as a port is free whenever its server is down.
    ports = filter(_is_free, (first_port + (2 * os.getpid() + step) % 100 for step in range(100)))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped then, too
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="whetstone-site-")))
        cluster = stack.enter_context(own_cluster(next(ports))) if database == "postgresql" else None
        site = OwnSite(Site(folder, cluster.url if cluster else "", **variables), next(ports), cluster)
        stack.callback(site.kill)
        site.commands.data.mkdir()
        if site.commands.env.pop("PYTHONDONTWRITEBYTECODE", ""):
            # An installed site has its bytecode, and starts several times faster for it.
            site.commands.env["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        os.environ |= {name: site.commands.env[name] for name in ("WHETSTONE_DATA", "DATABASE_URL")}
        os.environ["DJANGO_SETTINGS_MODULE"] = "whetstone.settings"
        django.setup()
        stack.callback(connection.close)
        call_command("migrate", verbosity=0)
        yield site


def make_accounts(*usernames: str) -> list["User"]:
    model, hashed = get_user_model(), make_password(PASSWORD)
    return model.objects.bulk_create(model(username=name, password=hashed) for name in usernames)


def peak_megabytes(pid: int) -> float:
    """The most memory that a running process has held, on Linux; 0 once it has ended."""
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) / 1024 if peak else 0


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def on_each_database(parser: argparse.ArgumentParser, run: Callable[[argparse.Namespace], bool]) -> NoReturn:
    """A benchmark's `main`. Without `--database` it runs itself once for each, and fails if either run does."""
    parser.add_argument("--database", choices=DATABASES, help="both, if not given")
    options = parser.parse_args()
    if options.database:
        sys.exit(not run(options))
    sys.exit(
        max(
            abs(subprocess.call([sys.executable, *sys.orig_argv[1:], "--database", database])) for database in DATABASES
        )
    )
