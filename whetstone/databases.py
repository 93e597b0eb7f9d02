import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

WAIT_SECONDS = 5


def database_settings(url: str, data: Path, pool_size: int) -> dict[str, Any]:
    """PostgreSQL if an address is given, and otherwise a SQLite file in the data folder."""
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data / "whetstone.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": "PRAGMA journal_mode=WAL"},
        }
    malformed = ImproperlyConfigured(
        "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, with special characters in the "
        "password percent-encoded. Unset it to use SQLite."
    )
    if not url.startswith(("postgres://", "postgresql://")):
        raise malformed
    try:
        database: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise malformed from None
    if not database["NAME"]:
        raise malformed
    if folder := re.fullmatch(r"(%2F[^:]*)(?::[0-9]+)?", urlsplit(url).netloc.rpartition("@")[2], re.IGNORECASE):
        database["HOST"] = unquote(folder[1])  # of a socket. A host name's letter case would be lost.
    # Giving up on a reconnection early lets the next request try afresh, instead of waiting out a long back-off.
    pool = {"min_size": 1, "max_size": pool_size, "timeout": WAIT_SECONDS, "reconnect_timeout": WAIT_SECONDS}
    options = {"connect_timeout": WAIT_SECONDS, **database.get("OPTIONS", {}), "pool": pool}
    return {**database, "ENGINE": "whetstone.postgresql", "OPTIONS": options}
