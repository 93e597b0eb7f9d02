import io
import os
import sqlite3
import sys
from difflib import get_close_matches
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError, OperationalError

from rules.basics.errors import RuleError
from whetstone.storage import trouble_in

BUILT_IN = {"help", "--help", "-h", "version", "--version"}
# These store nothing, so they work with no data folder and whatever state the database is in.
STANDALONE = {"roster", "rules", "monsters", "odds", "table", "fight", *BUILT_IN}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "whetstone.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # names and JSON must get through whatever the locale
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        if command in STANDALONE:
            os.environ.pop("DATABASE_URL", None)
        else:
            settings.DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
        django.setup()
        if command not in BUILT_IN:
            _check_usage(command, sys.argv[2:])
        execute_from_command_line(sys.argv)
    except (RuleError, ImproperlyConfigured) as error:
        _fail(str(error))
    except (DatabaseError, sqlite3.DatabaseError) as error:
        if not (trouble := trouble_in(error)) and not isinstance(error, OperationalError):
            raise
        _fail(trouble.for_the_admin if trouble else f"The database cannot be used: {error}")
    except BrokenPipeError:
        os._exit(1)  # the reader has gone, and even flushing at exit would fail
    except OSError as error:
        if trouble := trouble_in(error):
            _fail(trouble.for_the_admin)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        _fail("Interrupted.")


def _check_usage(name: str, arguments: list[str]) -> None:
    """Left to itself, Django would answer a slip with a screen of usage."""
    commands = get_commands()
    if name not in commands:
        meant = "".join(f" Did you mean {close}?" for close in get_close_matches(name, commands, 1))
        _fail(f"There is no command “{name}”.{meant} See `whetstone help`.")
    try:
        load_command_class(commands[name], name).create_parser("whetstone", name).parse_args(arguments)
    except CommandError as error:
        _fail(f"{str(error).removeprefix('Error: ').rstrip('.')}. See `whetstone {name} --help`.")


def _fail(message: str) -> NoReturn:
    sys.exit(f"whetstone: {' '.join(message.split())}")
