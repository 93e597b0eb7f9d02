"""These tests run the released code itself, taken from the repository's history, beside today's."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RELEASES = ("f0b3552",)
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    """A folder that holds a release."""
    archive = subprocess.run(["git", "archive", request.param], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"This copy does not have {request.param} in its history.")
    folder = tmp_path_factory.mktemp(request.param)
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def python(code, *arguments, cwd=None, **variables):
    """What Python prints with the project in the folder `code`."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "WHETSTONE_", "PYTEST_"))}
    env = inherited | {"PYTHONPATH": str(code), "DATABASE_URL": ""} | {k: str(v) for k, v in variables.items()}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], env=env, cwd=cwd or code, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done.stdout
