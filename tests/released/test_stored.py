"""A release plays a campaign in each of its rulesets. Today's code must open what it stored, and go on as it would."""

import json
import shutil

from tests.released.conftest import ROOT, python

SCRIPT = ROOT / "tests/released/playing.py"


def run(code, data, *arguments):
    data.mkdir(exist_ok=True)
    return python(code, "-P", *arguments, WHETSTONE_DATA=data, DJANGO_SETTINGS_MODULE="whetstone.settings")


def as_released(now, then):
    """Without the keys that a later release has added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_released(now.get(key), value) for key, value in then.items()}
    if isinstance(then, list) and len(now) == len(then):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_a_database_a_backup_and_exports_open_with_the_same_sheets_and_can_be_corrected_and_undone(release, tmp_path):
    old, backup = tmp_path / "old", tmp_path / "site.backup"
    exports = {number: tmp_path / f"{number}.json" for number in run(release, old, SCRIPT, "play").split()}
    run(release, old, "manage.py", "backup", backup)
    for number, file in exports.items():
        run(release, old, "manage.py", "export", number, file)
    shutil.copytree(old, tmp_path / "database")
    wanted = json.loads(run(release, old, SCRIPT, "story"))
    assert len(wanted) == 2
    assert all(opened != undone for opened, _, undone in wanted.values())

    ways = {
        "database": [["migrate"]],
        "backup": [["restore", backup]],
        "exports": [["import", file, "--user", "referee"] for file in exports.values()],
    }
    for way, commands in ways.items():
        for command in commands:
            run(ROOT, tmp_path / way, "manage.py", *command)
        assert as_released(json.loads(run(ROOT, tmp_path / way, SCRIPT, "story")), wanted) == wanted, way
        run(ROOT, tmp_path / way, "manage.py", "verify")
