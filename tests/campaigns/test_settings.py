from dataclasses import fields

import pytest

from campaigns.forms.settings import RulesForm
from campaigns.models import Campaign
from characters.models import Character, Skill
from characters.services.lists import editing_site_lists
from rules.book.options import Options
from rules.book.rulesets import RULESETS
from tests.site.played import play

NEW = {"name": "Thule", "start": "28 December 1631", "ruleset": "lotfp", "advancement": "experience"}


def opened(table, page):
    """The form's values, as a browser would send them untouched."""
    form = table.client().get(table.url(page)).context["form"]
    return {field.name: "" if field.value() is False or field.value() is None else field.value() for field in form}


def save(table, page, values):
    response = table.client().post(table.url(page), values)
    table.campaign.refresh_from_db()
    return response


def test_a_new_campaign_is_refereed_by_its_maker(table):
    table.client(table.player).post("/campaigns/new", NEW)
    made = Campaign.objects.get(name="Thule", memberships__user=table.player, memberships__is_referee=True)
    assert (made.ruleset, made.options.advancement, made.calendar.full(7)) == ("lotfp", "experience", "4 January 1632")


@pytest.mark.parametrize(
    ("start", "cause"), [("3 June", "year too"), ("30 February 1632", "no 30 February"), ("1/2/1632", "not a date")]
)
def test_a_doubtful_start_date_is_refused_with_the_typing_kept(table, start, cause):
    response = table.client().post("/campaigns/new", NEW | {"start": start})
    assert (response.status_code, cause in response.text, 'value="Thule"' in response.text) == (422, True, True)


def test_every_option_is_on_the_settings_page():
    shown = {name for names in RulesForm.SECTIONS.values() for name in names}
    assert shown == {"name", *(field.name for field in fields(Options))}


def test_options_reach_the_rulebook_and_a_stale_form_is_told(table):
    values = opened(table, "campaign_settings")
    save(table, "campaign_settings", values | {"skill_days": 5, "living_cost": "1 sp 5 cp", "d20_skills": "on"})
    assert table.rulebook.options == Options(skill_days=5, living_cost=15, d20_skills=True)
    assert save(table, "campaign_settings", values).status_code == 409
    assert table.rulebook.options.skill_days == 5


def test_every_game_starts_from_its_own_options_and_saves_them_unchanged(any_table):
    key = any_table.campaign.ruleset
    any_table.client().post("/campaigns/new", NEW | {"ruleset": key, "advancement": ""})
    assert Campaign.objects.get(name="Thule").options == RULESETS[key].options
    assert save(any_table, "campaign_settings", opened(any_table, "campaign_settings")).status_code == 302
    assert any_table.campaign.options == RULESETS[key].options


def test_a_game_is_offered_only_the_settings_that_it_can_use(bx_table):
    refused = bx_table.client().post("/campaigns/new", NEW | {"ruleset": "bx", "advancement": "training"})
    assert (refused.status_code, "no way to advance in B/X" in refused.text) == (422, True)
    values = opened(bx_table, "campaign_settings")
    assert values.keys() & {"descending_armour", "d20_skills", "skill_fee", "steps_per_level"} == {"descending_armour"}
    assert save(bx_table, "campaign_settings", values | {"advancement": "training"}).status_code == 422
    typed = {"advancement": "experience_and_training", "xp_level_fee": "50", "spell_fee": "5 sp", "rest_healing": "D4"}
    save(bx_table, "campaign_settings", values | typed | {"living_cost": "", "descending_armour": "on"})
    options = bx_table.rulebook.options
    assert (options.xp_level_fee, options.spell_fee, options.rest_healing, options.living_cost) == (5000, 50, "1d4", 0)
    assert (options.by_experience, bx_table.rulebook.descends) == (True, True)
    assert opened(bx_table, "campaign_settings")["xp_level_fee"] == "50 gp"


def test_a_page_that_lacks_the_later_settings_leaves_them_as_they_are(lotfp_table):
    lotfp_table.set_options(skill_fee=30, steps_per_level=6, rest_healing="1d3")
    values = opened(lotfp_table, "campaign_settings")
    for name in ("skill_fee", "steps_per_level", "rest_healing", "xp_level_days", "xp_level_fee"):
        del values[name]
    save(lotfp_table, "campaign_settings", values | {"skill_days": 5})
    assert lotfp_table.campaign.options == Options(skill_days=5, skill_fee=30, steps_per_level=6, rest_healing="1d3")


def test_a_player_reads_the_rules_but_cannot_save_them(table):
    table.client(table.player).post(
        table.url("campaign_settings"), opened(table, "campaign_settings") | {"skill_days": 1}
    )
    assert table.rulebook.options == Options()


def test_a_calendar_of_ones_own_keeps_the_clock(table):
    Campaign.objects.update(day=100)
    own = {"months": "Frost: 30\r\n\r\nHigh Sun (28 days)", "weekdays": "Ash, Elm, Oak", "weekday": "oak"}
    save(table, "calendar_settings", {"version": 0, "today": "30 frost 812", **own})
    calendar = table.campaign.calendar
    assert (table.campaign.day, calendar.long(100), calendar.long(101)) == (
        100,
        "Oak, 30 Frost 812",
        "Ash, 1 High Sun 812",
    )
    save(table, "calendar_settings", opened(table, "calendar_settings"))
    assert (table.campaign.version, table.campaign.calendar) == (2, calendar)


@pytest.mark.parametrize(
    ("months", "cause"),
    [
        ("Frost", "needs a name and then its days"),
        ("Frost 0", "from 1 to 400"),
        ("Frost 30, Thaw 28", "several months"),
        ("Frost 30\nfrost 28", "Two months"),
        ("Thaw 28", "not a date that can be read"),
    ],
)
def test_a_bad_calendar_is_refused_with_its_cause(table, months, cause):
    response = save(table, "calendar_settings", {"version": 0, "today": "1 Frost 812", "months": months})
    assert (response.status_code, cause in response.text, table.campaign.calendar.months) == (422, True, ())


def test_a_campaign_adds_skills_switches_them_off_and_changes_their_attribute(table):
    values = opened(table, "house_skills")
    save(table, "new_house_skill", {"name": "Sailing", "attribute": "agility"})
    assert save(table, "new_house_skill", {"name": "CLIMB", "attribute": "agility"}).status_code == 422
    save(table, "house_skills", values | {"use-lore": "", "attribute-climb": "toughness"})
    with editing_site_lists():
        Skill.objects.filter(key="tinker").update(name="Locks")
    offered = {skill.name: skill.attribute for skill in table.rulebook.offered_skills}
    assert (offered["Sailing"], offered["Climb"], offered["Locks"]) == ("agility", "toughness", "dexterity")
    assert "Lore" not in offered
    assert "Sailing" not in table.client(table.stranger).get(f"/c/{table.other_campaign.pk}/settings/skills").text


def test_deleting_asks_for_the_name_and_archives_first(table):
    play(table)
    client, name = table.client(), {"name": "the salt marches"}
    assert client.post(table.url("delete_campaign"), name).status_code == 404
    assert client.post(table.url("archive_campaign"), {"name": "Salt"}).status_code == 422
    client.post(table.url("archive_campaign"), name)
    assert table.client(table.player).get(table.url("party")).status_code == 404
    client.post(table.url("bring_back_campaign"))
    assert "Osric" in table.client(table.player).get(table.url("party")).text
    client.post(table.url("archive_campaign"), name)
    client.post(table.url("delete_campaign"), name)
    assert ([each.name for each in Campaign.objects.all()], Character.objects.count()) == (["Elsewhere"], 0)
