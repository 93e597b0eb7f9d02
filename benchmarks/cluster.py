"""A throwaway PostgreSQL on loopback, which a benchmark may stop and start as it likes."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ACCOUNT = "postgres" if os.geteuid() == 0 else None  # PostgreSQL will not run as root


class Cluster:
    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.port, password = folder, port, secrets.token_hex(12)
        self.url = f"postgres://whetstone:{password}@127.0.0.1:{port}/postgres"
        (folder / "password").write_text(password)
        if ACCOUNT:
            for path in (folder, folder / "password"):
                shutil.chown(path, ACCOUNT)
        self._run("initdb", "--username=whetstone", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "-N")

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def start(self) -> None:
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--log=log", "-o", options)

    def stop(self, mode: str = "immediate") -> None:
        """`fast` is an orderly shutdown. `immediate` is a crash, and the next start replays the log."""
        self._run("pg_ctl", "stop", "--mode", mode)

    def _run(self, program: str, *arguments: str) -> None:
        command = [_find(program), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=ACCOUNT, stdout=subprocess.DEVNULL, check=True, timeout=120)


@contextmanager
def own_cluster(port: int) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(prefix="whetstone-postgresql-") as folder:
        cluster = Cluster(Path(folder), port)
        try:
            cluster.start()
            yield cluster
        finally:
            if (cluster.folder / "data" / "postmaster.pid").exists():
                cluster.stop()


def _find(program: str) -> str:
    # Debian keeps the server's programs off PATH.
    found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
    return str(found or sys.exit(f"PostgreSQL's {program} was not found. Install PostgreSQL, or put it on PATH."))
