import io
import tomllib

import pytest
from django.core.management import call_command

from rules.basics.errors import RuleError
from tests.characters.rosters.test_files import SAMPLES


def printed(rules):
    out = io.StringIO()
    call_command("rules", str(rules), stdout=out)
    return out.getvalue()


@pytest.mark.parametrize("rules", ["empress", "LotFP", "bx", SAMPLES / "marches.toml"])
def test_what_is_printed_is_a_rules_file_that_prints_the_same(rules, tmp_path):
    whole = printed(rules)
    (tmp_path / "whole.toml").write_text(whole, encoding="utf-16")
    assert tomllib.loads(printed(tmp_path / "whole.toml")) == tomllib.loads(whole)


def test_house_rules_are_printed_with_all_that_they_extend():
    game = tomllib.loads(printed(SAMPLES / "marches.toml"))
    assert {"Ranger", "Thief"} <= {each["name"] for each in game["classes"]}
    assert (game["name"], game["activities"][-1]["name"]) == ("The Marches", "Dock work")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "none of empress, lotfp, bx. Nor is there a file"),
        (b'extends = "bx"\nname = ', "house.toml: .*not a rules file"),
        (b'extends = "bx"\n[[classes]]\nname = "Bard"\nlike = "Minstrel"', "Minstrel"),
        (b"#" * (2**20 + 1), "at most 1 MB"),
    ],
    ids=["missing", "cut short", "unknown class", "too big"],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "house.toml").write_bytes(content)
    with pytest.raises(RuleError, match=cause):
        printed(tmp_path / "house.toml")
