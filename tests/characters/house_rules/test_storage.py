import io
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied

from campaigns.services.locking import renew_all_rules
from characters.models import CharacterClass, HouseRules, HouseSkill, ImportedRule, Item, Skill, Table
from characters.queries.rulebook import rulebook_of, rules_in_force, site_lists
from characters.services.house_rules import save_house_rules
from characters.services.lists import SkillSetting, add_house_skill, editing_site_lists, set_house_skills
from rules.basics.errors import Conflict, RuleError
from rules.book.files import read_rules, write_ruleset
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS
from rules.book.site import with_rows
from rules.book.validation import as_layer
from tests.cast import new_campaign
from tests.site.played import referee_of, sheets
from tests.site.test_export import exported, imported
from training.services.tutors import save_tutor
from whetstone.archive.export import export_character
from whetstone.archive.importing import import_character
from whetstone.verification import faults_in

RANGER = {"name": "Ranger", "like": "Fighter", "hit_die": 10, "skills": {"Tracking": [3] * 14}}
MARCHES = {"skills": [{"name": "Tracking", "attribute": "wis"}], "classes": [RANGER]}


def save(table, layer, version=None):
    return save_house_rules(seat=table.seat(), layer=layer, version=version)


def test_house_rules_hold_at_once_and_in_their_own_campaign_only(bx_table):
    other, before = new_campaign("Next door", bx_table.stranger, "bx"), site_lists()
    assert "house_ranger" not in bx_table.rulebook.paths
    save(bx_table, MARCHES)
    assert bx_table.rulebook.paths["house_ranger"].die == 10
    assert ("house_ranger" in rulebook_of(other).paths, site_lists()) == (False, before)


def test_a_player_and_a_stale_form_are_refused(bx_table):
    with pytest.raises(PermissionDenied):
        save_house_rules(seat=bx_table.seat(bx_table.player), layer=MARCHES)
    save(bx_table, MARCHES, version=0)
    with pytest.raises(Conflict):
        save(bx_table, {}, version=0)
    assert "house_ranger" in bx_table.rulebook.paths


def test_what_is_in_use_stays_retired_and_the_rest_goes(bx_table):
    more = [{"name": name, "attribute": "dex"} for name in ("Sailing", "Juggling")]
    suit = {"name": "Scale", "coverage": 3}
    save(bx_table, MARCHES | {"skills": MARCHES["skills"] + more, "armour": [suit]})
    ranger = bx_table.add("Wren", {"house_ranger": 2})
    Item.objects.create(character=ranger, name="Old scale", kind="armour", armour="house_scale")
    save_tutor(seat=bx_table.seat(), name="The bosun", teaches=["skill:house_sailing"], bonus=1, fee=0)
    assert save(bx_table, {}).entries == {"Hidden": ["Ranger", "Tracking", "Sailing", "Scale"], "Removed": ["Juggling"]}
    book = bx_table.rulebook
    assert (bx_table.sheet(ranger).class_line, book.paths["house_ranger"].retired) == ("Ranger 2", True)
    assert "house_juggling" not in book.skills
    assert list(faults_in(bx_table.campaign.pk)) == []


def test_a_class_in_use_cannot_change_how_its_levels_are_stored(table):
    table.add("Ysolde", {"mage.priest": 3})
    with pytest.raises(RuleError, match="Mage is in use"):
        save(table, {"classes": [{"name": "Mage", "by_tradition": False}]})


def test_a_perk_reaches_those_who_already_name_it_and_follows_a_new_name(table):
    maud = table.add("Maud", {"warrior": 3}, perks={"Warrior 3": "iron will"})
    will = table.sheet(maud).saves["will"].value
    [effect] = save(table, {"perks": [{"name": "Iron Will", "modifiers": {"will": 2}}]}).changed_sheets
    assert ("Will save", str(will), str(will - 2)) in effect.differences
    save(table, rules_in_force(table.campaign).with_entries({"perks": [{"key": "house_iron_will", "name": "Grit"}]}))
    assert (table.sheet(maud).saves["will"].value, maud.perks) == (will - 2, {"Warrior 3": "Grit"})


def released_rows(campaign):
    fighter = next(row for row in site_lists()["classes"] if (row["ruleset"], row["key"]) == ("lotfp", "fighter"))
    numbers = next(row for row in site_lists()["tables"] if row["key"] == "numbers")
    rows = [
        ("classes", fighter | {"die": 10, "late_hit_points": None}),
        ("classes", fighter | {"key": "knight", "name": "Knight"}),
        ("tables", numbers | {"rows": numbers["rows"].replace("dead_at,-8,-4", "dead_at,-8,-10")}),
        ("spells", {"key": "zap", "name": "Zap", "spell_list": "cleric", "level": 1, "retired": False}),
    ]
    for name, row in rows:
        ImportedRule.objects.create(campaign=campaign, list_name=name, row=row)
    HouseSkill.objects.create(campaign=campaign, key="house_sailing", name="Sailing", attribute="dex")
    HouseSkill.objects.create(campaign=campaign, key="climb", attribute="con", retired=True)
    return as_layer(build_rulebook("lotfp", None, with_rows(site_lists(), rows), HouseSkill.objects.values()).ruleset)


def test_the_migration_makes_one_layer_of_house_skills_and_imported_rules(lotfp_table):
    as_played = released_rows(lotfp_table.campaign)
    import_module("characters.migrations.0008_absorb_house_skills").absorb(apps, None)
    assert (HouseSkill.objects.count(), ImportedRule.objects.count(), HouseRules.objects.count()) == (0, 0, 1)
    rules = rules_in_force(lotfp_table.campaign)
    assert rules.whole == as_played
    assert (rules.layer["numbers"], rules.ruleset.classes[0].late_hit_points) == ({"dead_at": -10}, None)


def test_released_rows_and_services_still_work(lotfp_table):
    as_played = released_rows(lotfp_table.campaign)
    assert as_layer(lotfp_table.rulebook.ruleset) == as_played
    rowing = add_house_skill(seat=lotfp_table.seat(), name="Rowing", attribute="str")
    set_house_skills(seat=lotfp_table.seat(), settings={rowing.key: SkillSetting("con", True, "Oars")})
    skills = {skill.name: skill.attribute for skill in lotfp_table.rulebook.offered_skills}
    assert (skills["Oars"], skills["Sailing"], "Climb" in skills) == ("con", "dex", False)
    assert not HouseSkill.objects.exists()


def test_a_new_site_plays_the_shipped_games(any_table):
    assert rules_in_force(any_table.campaign).whole == as_layer(RULESETS[any_table.campaign.ruleset])


def test_house_rules_travel_with_a_campaign_and_with_a_character(bx_table):
    save(bx_table, MARCHES | {"spells": [{"name": "Unshared", "spell_list": "cleric", "level": 1}]})
    wren = bx_table.add("Wren", {"house_ranger": 2})
    copy = imported(bx_table, exported(bx_table.campaign))
    assert rules_in_force(copy).layer == rules_in_force(bx_table.campaign).layer
    assert sheets(copy) == sheets(bx_table.campaign)
    other = new_campaign("Next door", bx_table.stranger, "bx")
    export_character(bx_table.seat(), wren.pk, file := io.BytesIO())
    import_character(seat=referee_of(other), file=io.BytesIO(file.getvalue()))
    assert sheets(other) == sheets(bx_table.campaign)
    assert "spells" not in rules_in_force(other).layer


def test_a_whole_game_keeps_the_order_of_its_attributes(bx_table):
    save(bx_table, read_rules(write_ruleset(RULESETS["bx"]))[1])
    for campaign in (bx_table.campaign, imported(bx_table, exported(bx_table.campaign))):
        assert list(rules_in_force(campaign).ruleset.attributes) == ["str", "dex", "con", "int", "wis", "cha"]


def test_an_edit_to_the_sites_lists_may_not_break_house_rules(table):
    with editing_site_lists():
        Skill.objects.create(key="sailing", name="Sailing", attribute="agility")
    save(table, {"skills": [{"name": "Sailing", "days": 14}]})
    with pytest.raises(RuleError, match=f"house rules of campaign {table.campaign.pk}"), editing_site_lists():
        Skill.objects.filter(key="sailing").delete()
    with editing_site_lists():
        CharacterClass.objects.filter(key="warrior").update(die=10)
        Table.objects.filter(key="modifiers").update(rows="from_score,modifier,per_point\n1,2,0")
    assert (table.rulebook.skills["sailing"].days, table.rulebook.paths["warrior"].die) == (14, 10)


def test_a_name_that_the_site_takes_later_bars_no_other_change(table):
    add_house_skill(seat=table.seat(), name="Sailing", attribute="agility")
    with editing_site_lists():
        Skill.objects.create(key="sailing", name="Sailing", attribute="agility")
    assert add_house_skill(seat=table.seat(), name="Rowing", attribute="agility").key in table.rulebook.skills


def test_verify_names_house_rules_that_are_lost_or_damaged(bx_table):
    save(bx_table, MARCHES)
    bx_table.add("Wren", {"house_ranger": 2})
    HouseRules.objects.update(layer='{"classes": [{"key": "house_ranger"}]}')
    assert "the house rules cannot be read" in next(faults_in(bx_table.campaign.pk))
    HouseRules.objects.update(layer="{}")
    renew_all_rules()
    assert "“house_ranger” is in use, but is not among the classes" in next(faults_in(bx_table.campaign.pk))
