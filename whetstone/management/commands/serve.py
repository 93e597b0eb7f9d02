import os
import socket
import threading
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse

from campaigns.services.installation import open_installation
from whetstone import server
from whetstone.archive.rolling import keep_backing_up
from whetstone.checks import check_settings
from whetstone.startup import collect_static, migrate_first
from whetstone.storage import check_file

MAX_WORKERS = 64


class Command(BaseCommand):
    help = "Sets the site up or upgrades it, and serves it."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in phones on the same network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=min(2, os.cpu_count() or 1))

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        host = "127.0.0.1" if host == "localhost" else host
        _check(host, port, workers)
        check_file()
        migrate_first()
        collect_static()
        (settings.DATA / "working").unlink(missing_ok=True)  # left by long work that was killed
        installation = open_installation()

        network = server.network_hosts(host)
        network_urls = [f"http://{name}:{port}" for name in network]
        own = "127.0.0.1" if ip_address(host).is_unspecified else server.url_host(host)
        address = settings.PUBLIC_URL or f"http://{own}:{port}"
        self.stdout.write(f"Whetstone is at {address}/ (Ctrl+C stops it)")
        if network and not settings.PUBLIC_URL:
            self.stdout.write(f"On the same network, use {' or '.join(f'{url}/' for url in network_urls)}")
        if installation.setup_token:
            link = address + reverse("setup", args=[installation.setup_token])
            self.stdout.write(f"Make the first account with this one-time link:\n\n    {link}\n")
        self.stdout.flush()

        machine = socket.gethostname()
        found = {
            "SECRET_KEY": settings.GIVEN_SECRET_KEY or installation.secret_key,
            "ALLOWED_HOSTS": [*settings.ALLOWED_HOSTS, own, *network, machine, f"{machine}.local"],
            "NETWORK_URL": network_urls[0] if network else "",
        }
        if kept := int(settings.BACKUPS_KEPT):
            threading.Thread(target=keep_backing_up, args=[kept], daemon=True).start()
        server.run(host, port, workers, found)


def _check(host: str, port: int, workers: int) -> None:
    if problems := check_settings():
        raise CommandError(" ".join(problem.msg for problem in problems))
    if not 1 <= port <= 65535:
        raise CommandError("--port is a number from 1 to 65535.")
    if not 1 <= workers <= MAX_WORKERS:
        raise CommandError(f"--workers is a number from 1 to {MAX_WORKERS}.")
    try:
        server.try_port(str(ip_address(host)), port)
    except ValueError:
        raise CommandError(f"--host takes an IP address, such as 127.0.0.1 or 0.0.0.0, and not “{host}”.") from None
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise CommandError(f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host.") from None
