"""A referee on a laptop and two players on phones."""

import pytest
from playwright.sync_api import expect

from bestiary.models import Act, Band
from bestiary.services import preparing, rounds
from characters.models import Roll
from rules.basics.dice import ScriptedDice
from rules.book.rulesets import RULESETS
from tests.access.world import MARKER
from tests.bestiary.cast import Battle, read
from tests.bestiary.test_playing import add_caster
from tests.browser.accessibility import serious_violations
from tests.browser.test_bestiary import press
from tests.browser.test_sheet import PHONE
from tests.cast import Table
from tests.rules.fights import WARRIORS, monster
from whetstone.verification import faults_in

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
ADDER = "Adder: AC 9 [10], HD 1 (4hp), Att 1 × bite (1d4 + poison), ML 7"


@pytest.fixture(params=RULESETS)
def live_table(request, committed_db, live_server):
    return Table(request.param)


@pytest.fixture
def will_roll(monkeypatch):
    """Loads the dice of the next press."""
    dice = ScriptedDice([])
    for view in ("actions", "deeds"):
        monkeypatch.setattr(f"bestiary.views.{view}.RandomDice", lambda: dice)

    def load(*faces):
        assert not dice._faces
        dice._faces.extend(faces)

    return load


def press_again(page, name):
    page.wait_for_timeout(550)  # any sooner, it is taken for a double tap
    press(page, name)


def catch_up(*pages):
    for page in pages:
        page.evaluate("poll()")


def test_the_whole_table_plays_a_fight(live_table, visit, will_roll):
    table = live_table
    battle = Battle(table, {WARRIORS[table.campaign.ruleset]: 2}, notes=MARKER, loot=f"{MARKER} stone")
    ysolde = add_caster(table, owner=table.fellow)
    battle.do(preparing.choose_party, character_ids=[battle.maud.pk, ysolde.pk])
    battle.add("2", monster=read(ADDER)[0].monster)
    battle.add(monster=monster(name=MARKER, notes=MARKER, initiative=-9), hidden=True)
    by_side = battle.fight.state.by_side
    page = visit(battle.url("encounter"), **LAPTOP)

    expect(page.locator("#survival")).to_contain_text("Someone dead")
    press(page, "Confirm or change…")
    page.get_by_label("bite", exact=True).fill(
        f"{next(iter(table.rulebook.ruleset.saves))} save or 3 damage and poisoned"
    )
    press(page, "Confirm")
    expect(page.locator("#bands")).not_to_contain_text("suggest")
    page.get_by_label("Surprise").select_option(label="The foes lie in ambush")
    will_roll(4, *((6, 1) if by_side else ()))
    press(page, "Start the fight")
    expect(page.locator("#turn")).to_contain_text("Adder 1 acts")
    maud, mage = (visit(page.url, user, **PHONE) for user in (table.player, table.fellow))
    heard = []
    for phone in (maud, mage):
        phone.on("response", lambda response: heard.append(response))
        expect(phone.locator("#told")).to_contain_text("The party is surprised.")

    will_roll(20, 2, 1)
    press(page.locator("#turn"), "Maud")
    expect(page.locator("#order")).to_contain_text("poisoned")
    press(page, "Next turn")
    expect(page.locator("#turn")).to_contain_text(f"{MARKER} acts")
    will_roll(*((6, 1) if by_side else ()))
    press_again(page, "Next turn")
    expect(page.locator("#turn")).to_contain_text("Maud acts")

    catch_up(maud, mage)
    expect(maud.get_by_role("heading", name="Your turn: Maud")).to_be_visible()
    maud.get_by_text("Your own dice").click()
    maud.get_by_label("Your d20").fill("19")
    maud.get_by_label("Your damage dice").fill("8")
    assert not serious_violations(maud)
    assert maud.evaluate("document.documentElement.scrollWidth") <= 375
    press(maud.locator("#turn"), "Adder 1")
    expect(maud.locator("#turn")).to_contain_text("Ysolde acts")

    catch_up(mage)
    press(mage, "Cast")
    press(mage.locator("#dialog"), "Sleep")
    mage.get_by_label("Adder 2").check()
    mage.get_by_label("Condition").select_option(label="Frightened")
    press(mage.locator("#dialog"), "Cast")
    expect(mage.locator("#told")).to_contain_text("Adder 2 is frightened.")

    catch_up(page)
    expect(page.locator("#prompts")).to_contain_text("morale is due")
    will_roll(6, 6)
    press(page, "Check morale")
    press(page, "They flee")
    expect(page.locator("#order")).to_contain_text("gone")
    assert not serious_violations(page)
    for count in range(1, 4):
        press_again(page, "Take back")
        expect(page.locator(".taken-back")).to_have_count(count)
    catch_up(maud, mage)
    expect(mage.get_by_role("heading", name="Your turn: Ysolde")).to_be_visible()
    press(mage, "End the turn")
    expect(mage.locator("#turn")).to_contain_text("Adder 2 acts")

    catch_up(page)
    will_roll(5, 6)
    press(page, "Check morale")
    expect(page.locator("#prompts")).to_contain_text("morale is broken")
    press(page, "End the fight")
    catch_up(maud, mage)
    expect(maud.locator("#fallen")).to_contain_text("Adder 1")
    texts = [maud.content(), mage.content(), *(each.text() for each in heard if each.status == 200)]
    assert len(texts) > 8
    assert not any(MARKER in text for text in texts)
    press(page, "XP and loot…")
    page.get_by_label("Loot", exact=True).fill("30")
    expect(page.locator("#dialog")).to_contain_text("Treasure worth 30")
    press(page, "Award it now")
    expect(page.locator("#fallen")).to_contain_text("shared out")

    sheet = table.sheet(battle.maud)
    assert (sheet.hit_points, sheet.purse // table.rulebook.money.coin.worth) == (15, 15)
    assert table.sheet(ysolde).tally.get("xp") >= 25
    assert not any(spent for _, _, spent in ysolde.prepared)
    open_rolls = Roll.objects.filter(table.seat(table.player).may_see()).order_by("pk")
    assert [(each.kind, each.faces, each.typed) for each in open_rolls] == [
        ("save", [1], False),
        ("attack", [19], True),
        ("damage", [8], True),
    ]
    assert (Act.objects.filter(voided=True).count(), Band.objects.get(number=1).broken) == (3, True)
    assert not list(faults_in(table.campaign.pk))


@pytest.mark.parametrize("live_table", ["empress"], indirect=True)
def test_six_against_ten_fit_a_laptop(live_table, visit):
    battle = Battle(live_table)
    others = [live_table.add(name).pk for name in ("Osric Vane", "Ysolde of the Fens", "Wren", "Hob", "Piers Quill")]
    battle.do(preparing.choose_party, character_ids=[battle.maud.pk, *others])
    battle.add("10", name="Goblin", hd=1)
    battle.do(rounds.start_fight)
    page = visit(battle.url("encounter"), **LAPTOP)
    for part in (page.locator("#order tbody tr").last, page.locator("#turn-target-10"), page.locator("#acts li").first):
        expect(part).to_be_in_viewport(ratio=1)
