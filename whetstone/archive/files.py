"""Files and progress, for the commands."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from rules.basics.errors import RuleError

# Told each part's name, and how many of its rows are done.
Progress = Callable[[str, int], None]


def no_progress(part: str, rows: int) -> None:
    """For callers that nobody is watching."""


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """One line on stderr that keeps changing, and nothing at all in a pipe or a log."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    try:
        yield lambda part, rows: print(f"\r{f'{part}: {rows:,} rows':<60}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{'':<60}\r", end="", file=sys.stderr)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Readable by its owner only. An earlier file at `path` stays as it was until the new one is complete."""
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise RuleError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".whetstone-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None  # a failed write names no file
        draft.replace(path)
