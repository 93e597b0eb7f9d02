"""The web server. Workers may import this module before Django is set up."""

import gc
import multiprocessing
import os
import socket
import sys
import threading
from collections.abc import Callable, Mapping
from functools import partial
from ipaddress import ip_address
from typing import Any

import ifaddr
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels


def run(host: str, port: int, workers: int, found_at_start: Mapping[str, Any]) -> None:
    """Serve until stopped. `found_at_start` holds the settings that only a running site can work out."""
    connection.close()
    if connection.vendor == "postgresql":
        # This process only watches the workers, and needs no connections.
        connection.close_pool()  # type: ignore[attr-defined]
    # A forked worker would keep all that migrating and collecting the static files took, some 20 MB.
    multiprocessing.set_start_method("spawn", force=True)
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")  # glibc would keep a heap for each thread, each at its peak
    server = Granian(
        "whetstone",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=settings.THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=partial(_application, found_at_start), wrap_loader=False)


def _application(found_at_start: Mapping[str, Any]) -> Callable[..., Any]:
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    for name, value in found_at_start.items():
        setattr(settings, name, value)
    application: Callable[..., Any] = get_wsgi_application()
    # Modules live as long as the worker, so searching them for garbage only slows every large page.
    get_resolver().url_patterns  # noqa: B018
    gc.freeze()
    gc.set_threshold(20_000, 5, 100)  # every thread stops for a full search, which takes long during a long turn
    # After each query, a small request waits this long for a thread that is deep in a sum. Python's own is 5 ms.
    sys.setswitchinterval(0.0005)
    from whetstone.discord.outbox import resume  # it needs the models loaded

    threading.Thread(target=resume, daemon=True).start()
    return application


def _stop_with_parent() -> None:
    """The workers of a server that was killed outright would go on holding its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def try_port(host: str, port: int) -> None:
    """Raises OSError if the port is taken. Granian would share it with another Granian, without a word."""
    socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()


def network_hosts(host: str) -> list[str]:
    """How other devices reach a server bound to `host`, the likeliest first."""
    bound = ip_address(host)
    if not bound.is_unspecified:
        return [] if bound.is_loopback else [url_host(host)]
    own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [address for address in own if not address.startswith(("127.", "169.254."))]
    # Home routers hand out 192.168 addresses, while 172 ones are mostly containers' bridges.
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), address.startswith("172.")))


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host
