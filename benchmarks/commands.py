"""Runs a `whetstone` command as a user would, start-up included, and measures it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

MANAGE = Path(__file__).parent.parent / "manage.py"


class Usage(NamedTuple):
    failed: bool
    seconds: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s ({self.processor:.2f} s of processor) {self.megabytes:5.0f} MB"


def run_command(*arguments: str, output: Path) -> Usage:
    with output.open("wb") as file:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, str(MANAGE), *arguments], stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Usage(bool(status), seconds, usage.ru_utime + usage.ru_stime, megabytes)
