"""No test here may use the database."""

import json

import pytest
from django.core.management import CommandError, call_command

from tests.bestiary.cast import SAMPLES, sample


def monsters(capsys, *arguments):
    call_command("monsters", *map(str, arguments))
    return capsys.readouterr()


def test_it_prints_native_text_or_json(capsys):
    assert monsters(capsys, SAMPLES / "ogre-generic.txt").out == sample("ogre-generic.txt")
    printed = monsters(capsys, SAMPLES / "ogre-compact.txt", "--json").out
    assert json.loads(printed) == json.loads(sample("ogre-compact.json"))


def test_hd_scales_generic_listings_only(capsys):
    assert "HD: 5, HP: 22" in monsters(capsys, SAMPLES / "ogre-generic.txt", "--hd", 5).out
    assert monsters(capsys, SAMPLES / "ogre-compact.txt", "--hd", 5).out == sample("ogre-compact.txt")
    assert "outside its range of 3 to 6" in monsters(capsys, SAMPLES / "ogre-generic.txt", "--hd", 9).err


def test_an_unread_block_is_named_and_the_rest_are_printed(capsys, tmp_path):
    file = tmp_path / "two.txt"
    file.write_text("Skeleton: AC 7, HD 1, ML 12\nWolf: AC 7 [12], HD 2")
    with pytest.raises(CommandError, match="1 of 2 stat blocks"):
        monsters(capsys, file)
    out, err = capsys.readouterr()
    assert out.startswith("Wolf\n")
    assert "Line 1, Skeleton: AC “7”" in err
    assert "--ac-system" in err
    assert "AC: 14" in monsters(capsys, file, "--ac-system", "descending").out.split("Wolf")[0]


@pytest.mark.parametrize(
    ("content", "message"), [(None, "Cannot read"), (b"Just prose.", "No stat block"), (b"%PDF-1.7", "not a text file")]
)
def test_a_bad_file_gets_one_clear_line(capsys, tmp_path, content, message):
    if content:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(CommandError, match=message):
        monsters(capsys, tmp_path / "file")


@pytest.mark.parametrize(
    ("rules", "armour"), [("lotfp", "16 (ascending, unarmoured 12)"), ("bx", "14 (ascending, unarmoured 10)")]
)
def test_rules_choose_the_words_and_what_is_printed_reads_back(capsys, tmp_path, rules, armour):
    printed = monsters(capsys, SAMPLES / "chapter.md", "--rules", rules).out
    assert f"Name: Barrow Hound\nAC: {armour}\nHit Dice: 4+1\n" in printed
    (tmp_path / "printed").write_text(printed, encoding="utf-8")
    assert monsters(capsys, tmp_path / "printed", "--json") == monsters(capsys, SAMPLES / "chapter.md", "--json")
