import json
import shutil

from tests.released.conftest import ROOT, python

SCRIPT = ROOT / "tests/released/interface.py"


def still_fits(old, new):
    """Whether every call that the old parameters took, the new ones take too."""
    if new is None or "value" in (old, new):
        return new is not None and old == "value"
    by_place = [name for name, kind, _ in old if kind == "POSITIONAL_OR_KEYWORD"]
    needed = {name for name, _, required in old if required}
    takes_any = any(kind == "VAR_KEYWORD" for _, kind, _ in new)
    return (
        [name for name, kind, _ in new if kind == "POSITIONAL_OR_KEYWORD"][: len(by_place)] == by_place
        and (takes_any or {name for name, _, _ in old} <= {name for name, _, _ in new})
        and {name for name, _, required in new if required} <= needed
    )


def test_released_names_arguments_routes_flags_and_settings_stand(release, tmp_path):
    variables = {"DJANGO_SETTINGS_MODULE": "whetstone.settings", "WHETSTONE_DATA": tmp_path}
    (tmp_path / "released.json").write_text(printed := python(release, SCRIPT, **variables))
    old, new = json.loads(printed), json.loads(python(ROOT, SCRIPT, tmp_path / "released.json", **variables))
    assert len(old["names"]) > 1000
    broken = [name for name, taken in old["names"].items() if not still_fits(taken or "value", new["names"][name])]
    broken += [each for kind in ("routes", "flags", "settings") for each in old[kind] if each not in new[kind]]
    assert not broken, "\n".join(broken)


def test_the_released_tests_of_the_rules_pass_unchanged(release, tmp_path):
    shutil.copytree(release / "tests", tmp_path / "tests")
    assert " passed" in python(ROOT, "-m", "pytest", "-q", "--ds", "tests.settings", "tests/rules", cwd=tmp_path)


def test_released_migrations_and_what_they_read_are_unchanged(release):
    frozen = [*release.glob("*/migrations/0*.py"), *release.glob("rules/data/**/*.csv")]
    assert frozen
    assert [path for path in frozen if (ROOT / path.relative_to(release)).read_bytes() != path.read_bytes()] == []
