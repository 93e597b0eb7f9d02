import io
import os
import sys
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from rules.errors import RuleError

# These store nothing, so they work with no data folder and whatever state the database is in.
STANDALONE = {"roster", "monsters", "odds", "help", "--help", "-h", "version", "--version"}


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
        execute_from_command_line(sys.argv)
    except (RuleError, ImproperlyConfigured) as error:
        _fail(str(error))
    except OperationalError as error:
        _fail(f"The database cannot be used: {error}")
    except BrokenPipeError:
        os._exit(1)  # the reader has gone, and even flushing at exit would fail
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        _fail("Interrupted.")


def _fail(message: str) -> NoReturn:
    sys.exit(f"whetstone: {' '.join(message.split())}")
