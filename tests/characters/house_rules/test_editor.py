import pytest

from characters.forms.house_rules.kinds import kinds_of
from characters.models import CharacterClass, Item
from characters.queries.gear import gear_of
from characters.queries.rulebook import rules_in_force
from characters.services.house_rules import save_house_rules
from characters.services.lists import editing_site_lists
from rules.character.gear import armour_figures
from tests.characters.house_rules.pages import Editor, back, change, new
from tests.hostile.reading import AS_TEXT, HOSTILE, harm_in

AS_PRINTED = """Ranger level progression
\t\t\t\tSaving throws\t\t\t\t\tSpells
Level\tXP\tHD\tTHAC0\tD\tW\tP\tB\tS\t1\t2
1\t0\t1d8\t19 [0]\t12\t13\t14\t15\t16\t–\t–
2\t2,100\t2d8\t19 [0]\t12\t13\t14\t15\t16\t1\t–
3\t4 200\t3d8\t17 [+2]\t10\t11\t12\t13\t14\t2\t1
"""


def ranger_of(table):
    return table.rulebook.paths["house_ranger"].of_class


def test_every_entry_saved_as_it_stands_makes_no_house_rule(any_table):
    any_table.set_options(descending_armour=True)
    rules = rules_in_force(any_table.campaign)
    for kind in kinds_of(any_table.rulebook).values():
        keys = list(kind.entries(rules))
        for key in keys if kind.copied else keys[:: max(1, len(keys) // 3)]:
            change(any_table, kind.key, key).save()
            assert rules_in_force(any_table.campaign).layer == {}, key


def test_a_class_is_added_by_copying_one_and_editing_its_levels(bx_table):
    ability = {"abilities-1-name": "Keen", "abilities-1-level": "2", "abilities-1-modifiers": "+1 AC and saves"}
    editor = new(bx_table, "classes", "fighter").press(highest="3", rework="1")
    editor.save({"levels-2-xp": "2,500", "levels-3-attack": "+1", **ability}, name="Ranger", least_scores="Wisdom 9")
    ranger = ranger_of(bx_table)
    assert (ranger.xp, ranger.attack, ranger.least_scores) == ((0, 2500, 4000), (0, 0, 1), {"wis": 9})
    assert bx_table.sheet(bx_table.add("Wren", {"house_ranger": 2})).saves["death"].value == 11
    assert bx_table.rulebook.paths["fighter"].top_level == 14


@pytest.mark.parametrize("descending", [False, True])
def test_a_table_is_pasted_as_a_book_prints_it_and_shown_before_it_is_saved(bx_table, descending):
    bx_table.set_options(descending_armour=descending)
    editor = new(bx_table, "classes", "fighter").press(name="Ranger", spell_list="cleric", paste=AS_PRINTED)
    assert "Passed over: HD. Level 3 is the highest." in editor.text
    assert "house_ranger" not in bx_table.rulebook.paths
    editor.save()
    ranger = ranger_of(bx_table)
    assert (ranger.xp, ranger.attack, ranger.slots) == ((0, 2100, 4200), (0, 0, 2), ((), (1,), (2, 1)))
    assert ranger.saves["breath"] == (15, 15, 13)


@pytest.mark.parametrize(
    "text",
    [
        "Lvl;Breath attacks;Climb sheer surfaces\r\n1-13;9;50%\r\n14;8;60%\r\n",
        "| Level | Save vs. Breath | Climb sheer surfaces |\n|---|---|---|\n| 1–13 | 9 | 50 |\n| 14th | 8 | 60 |",
    ],
)
def test_a_paste_of_some_columns_keeps_the_others(bx_table, text):
    editor = new(bx_table, "classes", "fighter").press(name="Ranger", paste=text)
    assert "Left as they were: XP, Attack, Death" in editor.text
    editor.save()
    ranger = ranger_of(bx_table)
    assert (ranger.saves["breath"][12:], [column[12:] for column in ranger.skills.values()]) == ((9, 8), [(50, 60)])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"levels-4-saves.breath": ""}, "Breath: there is nothing for level 4."),
        ({"levels-3-xp": ""}, "XP: there is nothing for level 3."),
        ({"levels-15-xp": "999,000", "levels-16-xp": "999,999"}, "Attack: there is nothing for levels 15 and 16."),
        ({"levels-14-xp": ""}, "Attack: it goes on to level 14, but XP ends at level 13."),
        ({"levels-12-slots": "1"}, "Spells a day: there is nothing for levels 13 and 14."),
        ({"levels-14-slots": "1"}, "Spell list: a class with spell slots needs one."),
        ({"levels-3-xp": "1000"}, "XP: level 3 needs 1,000, which is no more than level 2."),
        ({"levels-3-xp": "lots"}, "Level 3, XP: “lots” is not a number."),
        ({"paste": "Level,XP\n1,0\n2,10\n4,30"}, "XP: there is nothing for level 3."),
        ({"paste": "1\t0\n2\t2000"}, "Copy the row of headings too"),
        ({"paste": "Level,XP\n1,0\n2,2,000"}, "Row 3: “000” stands under no heading."),
        ({"paste": "Level,XP\n21,5"}, "“21” is not a level from 1 to 20."),
        ({"abilities-1-text": "Nameless"}, "Row 1, Name: This field is required."),
        ({"name": "fighter"}, "Two are named fighter"),
    ],
)
def test_a_gap_or_a_slip_is_named_and_nothing_is_saved(bx_table, typed, cause):
    editor = new(bx_table, "classes", "fighter").press({"name": "Ranger"} | typed)
    assert (editor.status, cause in editor.errors) == (422, True), editor.errors
    assert rules_in_force(bx_table.campaign).layer == {}


def test_a_column_is_added_for_a_skill_and_goes_when_it_is_emptied(lotfp_table):
    editor = change(lotfp_table, "classes", "fighter").press(column="skills.climb")
    cells = [name for name in editor.values if name.endswith("skills.climb")]
    editor.save(dict.fromkeys(cells, "1-3"))
    assert lotfp_table.rulebook.paths["fighter"].of_class.skills == {"climb": (3,) * 20}
    change(lotfp_table, "classes", "fighter").save(dict.fromkeys(cells, ""))
    assert rules_in_force(lotfp_table.campaign).layer == {}


def test_whose_sheet_changes_is_shown_first_and_again_if_the_form_is_edited(bx_table):
    maud = bx_table.add("Maud", {"fighter": 2})
    bx_table.add("Osric", {"thief": 2})
    editor = change(bx_table, "classes", "fighter").press({"levels-2-saves.death": "9"})
    assert (editor.preview, bx_table.sheet(maud).saves["death"].value) == ({"Maud": {"Death save": ("12", "9")}}, 12)
    assert editor.press({"levels-2-saves.death": "8"}).preview["Maud"] == {"Death save": ("12", "8")}
    assert (editor.press().status, bx_table.sheet(maud).saves["death"].value) == (302, 8)
    undo = back(bx_table, "classes", "fighter")
    assert undo.preview == {"Maud": {"Death save": ("8", "12")}}
    undo.press()
    assert rules_in_force(bx_table.campaign).layer == {}


def test_a_stale_form_is_told_and_then_keeps_the_other_change(table):
    first, second = new(table, "perks"), new(table, "spells")
    first.save(name="Grit")
    assert second.press(name="Zap", spell_list="Magic user", level="1", text="It *stings*.").status == 409
    second.save()
    assert (table.rulebook.spells["house_zap"].spell_list, list(table.rulebook.perks)) == ("magic_user", ["house_grit"])
    assert "<em>stings</em>" in table.client(table.player).get(table.url("rule_entry", "spells", "house_zap")).text


def test_removing_what_is_in_use_hides_it(bx_table):
    for name in ("Ranger", "Bard"):
        new(bx_table, "classes", "fighter").save(name=name)
    wren = bx_table.add("Wren", {"house_ranger": 1})
    for key in ("house_ranger", "house_bard"):
        back(bx_table, "classes", key).press()
    assert (bx_table.sheet(wren).class_line, "house_bard" in bx_table.rulebook.paths) == ("Ranger 1", False)
    lists = [bx_table.client(who).get(bx_table.url("rule_list", "classes")).text for who in (None, bx_table.player)]
    assert ["Ranger" in page for page in lists] == [True, False]


def test_a_skill_has_its_own_training(table):
    new(table, "skills").save(name="Alchemy of ink", attribute="intellect", days="14", bonus="-2", needs_tutor="on")
    skill = table.rulebook.skills["house_alchemy_of_ink"]
    assert (skill.attribute, skill.days, skill.bonus, skill.needs_tutor) == ("intellect", 14, -2, True)


def test_the_one_xp_table_can_be_cut_short_and_put_back(table):
    table.set_options(advancement="experience")
    table.add("Maud", {"warrior": 2})
    editor = change(table, "xp", "xp").press(paste="XP\n0\n1500\n3500").press()
    assert editor.preview["Maud"]["XP for the next level"] == ("4,000", "3,500")
    editor.press()
    change(table, "classes", "warrior").save(hit_die="10")
    assert table.rulebook.paths["warrior"].top_level == 3
    back(table, "xp", "xp").press()
    assert table.rulebook.paths["warrior"].top_level == 20


def test_a_shield_keeps_its_bonus_under_a_new_name(table):
    maud, last = table.add("Maud", {"warrior": 2}), table.rulebook.ruleset.shields[-1]
    Item.objects.create(character=maud, name="Oak shield", kind="shield", shield_size=last.name)
    before = armour_figures(table.sheet(maud), gear_of(maud))["armour_class"].value
    change(table, "shields", last.key).save(name="Tower", bonus=last.bonus + 3)
    assert armour_figures(table.sheet(maud), gear_of(maud))["armour_class"].value == before + 3


def test_only_the_games_own_fields_are_asked(any_table):
    asked = {name for kind in ("armour", "skills", "classes") for name in new(any_table, kind).values}
    game = any_table.campaign.ruleset
    assert ("protection" in asked, "weight" in asked) == (game == "empress", game == "bx")
    assert ("combat_limit" in asked, "days" in asked) == (game != "bx", game != "bx")
    assert any("saves." in name for name in asked) == (game != "empress")


def test_a_class_that_the_sites_tables_leave_out_is_named_until_it_has_figures(lotfp_table):
    with editing_site_lists():
        CharacterClass.objects.create(key="bard", name="Bard", ruleset="lotfp", role="other", attribute="cha")
    assert "Bard has no line “bard”" in lotfp_table.client().get(lotfp_table.url("house_rules")).text
    change(lotfp_table, "classes", "bard").press(paste="Level,Poison\n1-20,12").save({"levels-2-xp": "1900"})
    assert rules_in_force(lotfp_table.campaign).gaps() == []


def test_players_read_every_list_and_text_stays_text(any_table):
    name = HOSTILE.replace("\r\n", " ")
    first = any_table.rulebook.ruleset.classes[0].key
    ability = {"name": name, "text": HOSTILE}
    layer = {
        "name": name,
        "classes": [{"key": "odd", "name": name, "like": first, "abilities": [ability], "kit": [name]}],
        "spells": [{"key": "odd", "name": name, "spell_list": "<x-evil>", "level": 1, "text": HOSTILE}],
        "skills": [{"key": "odd", "name": name, "attribute": any_table.rulebook.ruleset.hardiness}],
    }
    save_house_rules(seat=any_table.seat(), layer=layer)
    odd = [any_table.url("rule_entry", kind, "odd") for kind in ("classes", "spells", "skills")]
    for address in (*odd, any_table.url("house_rules")):
        response = any_table.client(any_table.player).get(address)
        assert (harm_in(response), AS_TEXT in response.text, "/change" in response.text) == (None, True, False)
    for kind in kinds_of(any_table.rulebook):
        assert any_table.client(any_table.player).get(any_table.url("rule_list", kind)).status_code == 200
    for editor in (change(any_table, "classes", "odd"), Editor(any_table, "back_to_book")):
        assert (harm_in(editor.response), AS_TEXT in editor.text) == (None, True)
