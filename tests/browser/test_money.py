"""The money goes round. Every expected figure here was worked out by hand."""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from characters.models import Character
from characters.queries.holders import party_holder
from tests.browser.accessibility import serious_violations
from tests.browser.test_first_evening import press
from tests.cast import Table
from tests.training.steps import standing
from tests.training.test_expeditions import GHOUL, fight

PHONE = {"width": 375, "height": 720}


class Story(NamedTuple):
    torch: str
    shopped: int  # copper, for a torch and a sword
    wages: int  # of both retainers, for 12 days
    coin: str
    shares: dict[str, tuple[int, int]]  # copper and XP
    fund: int
    fee: int


STORIES = {
    # 9,000 + 1,000 sp, a tenth to the fund, the rest by 3½ shares. XP: 10,000 + 2 ghouls at 50, by the same shares.
    "lotfp": Story(
        "Torch", 201, 480, "9,000 sp",
        {"Hob": (25_715, 2886), "Maud": (25_714, 2886), "Ysolde": (25_714, 2885), "Wat": (12_857, 1443)},
        10_000, 2000,
    ),
    # The same in gp, by 4 shares. XP: 10,000 + 2 ghouls at 25, in 5 parts, of which a retainer keeps half.
    "bx": Story(
        "Torches (6)", 1100, 2400, "9,000 gp",
        dict.fromkeys(("Hob", "Maud", "Ysolde"), (225000, 2010)) | dict.fromkeys(("Wat", "Jack"), (112_500, 1005)),
        100_000, 20_000,
    ),
}  # fmt: skip


@pytest.fixture(params=STORIES)
def live_table(request, committed_db, live_server):
    return Table(request.param)


def done(page, told):
    expect(page.locator("#notices")).to_contain_text(told)


def hire(page, name, job):
    page.get_by_role("link", name="Hire…").click()
    page.get_by_label("The stranger’s name").fill(name)
    page.get_by_label("As", exact=True).select_option(job)
    page.get_by_label("Table dice").fill("11")
    expect(page.locator("#odds")).to_contain_text("that they accept")
    assert not serious_violations(page)
    press(page, "Roll for the answer")
    done(page, f"{name} serves Maud")


def note_loot(page, name, **fields):
    page.get_by_label("Coin, or a thing").fill(name)
    for label, value in fields.items():
        page.get_by_label(label).fill(value)
    press(page, "Save, then another")
    expect(page.locator("#dialog")).to_contain_text(f"Noted: {name}")


def test_they_shop_hire_fight_come_home_divide_it_and_pay_for_training(live_table, visit):
    table, story = live_table, STORIES[live_table.campaign.ruleset]
    table.set_options(advancement="experience_and_training")
    scores, money = dict.fromkeys(table.rulebook.ruleset.attributes, 10), table.rulebook.money
    maud, *others = (
        table.add(name, {"fighter": 1}, scores=scores, silver=300, owner=table.player)
        for name in ("Maud", "Hob", "Ysolde", "Corvin")
    )

    phone = visit(maud.get_absolute_url(), table.player, viewport=PHONE)
    phone.get_by_role("link", name="Shop", exact=True).click()
    expect(phone.get_by_role("button", name=f"Add {story.torch}")).to_be_in_viewport()
    phone.get_by_role("button", name=f"Add {story.torch}").click()
    phone.get_by_role("button", name="Buy").click()
    done(phone, "Bought Torch")
    for each in (maud, *others):
        phone.goto(table.url("shop", each))
        phone.get_by_label("Search the shop").fill("swords")
        phone.get_by_role("button", name="Add Sword", exact=True).click()
        expect(phone.locator("#basket")).to_contain_text("Sword:")
        phone.get_by_role("button", name="Buy").click()
        expect(phone.locator("#fighting")).to_contain_text("Sword")

    page = visit(maud.get_absolute_url())
    hire(page, "Jack", "Linkboy")
    hire(page, "Wat", "Henchman")
    page.goto(table.url("expeditions"))
    press(page, "Send one out")
    page.get_by_label("Name").fill("The Abbey")
    page.get_by_label("Days", exact=True).fill("12")
    for each in (maud, *others):
        page.get_by_label(each.name).check()
    press(page, "Book it")
    page.get_by_role("link", name="The Abbey", exact=True).click()
    fight(table, GHOUL, 3, killed=2)
    press(page, "Add loot")
    note_loot(page, story.coin)
    note_loot(page, "Ruby", Worth="1000")
    note_loot(page, "Old sword", **{"What it truly is": "Sword +1"})
    note_loot(page, "A slip")
    page.reload()
    press(page, "Strike off A slip")
    expect(page.locator("#loot")).not_to_contain_text("A slip")
    assert not serious_violations(page)
    before = standing(table)

    press(page, "Bring them home")
    page.get_by_label("Percent for the fund").fill("10")
    page.get_by_label("Old sword").select_option("Maud")
    corvin = page.get_by_role("group", name="Corvin")
    corvin.get_by_label("Died").check()
    corvin.get_by_label("Leaves their things to").select_option("party")
    expect(page.locator("#shares").get_by_role("row", name="Maud")).to_contain_text(money.show(story.shares["Maud"][0]))
    assert not serious_violations(page)
    press(page, "Bring them home")
    expect(page.locator("#report").get_by_role("row", name="Corvin")).to_contain_text("died")

    start, sword = 300 * money.coin.worth, table.rulebook.equipment_named("Sword").price
    had = {"Maud": start - story.shopped - story.wages, "Hob": start - sword, "Ysolde": start - sword}
    for name, (copper, xp) in story.shares.items():
        sheet = table.sheet(Character.objects.get(name=name))
        assert (sheet.purse, sheet.xp) == (had.get(name, 0) + copper, xp * (100 + sheet.xp_bonus_percent) // 100), name
    fund = story.fund + start - sword
    assert table.sheet(party_holder(table.campaign)).purse == fund
    phone.goto(page.url)
    expect(phone.locator("#loot")).to_contain_text("Old sword")
    assert "Sword +1" not in phone.content()

    report, purse = page.url, table.sheet(maud).purse
    page.goto(table.url("planner"))
    page.get_by_role("listitem").filter(has_text="Maud").get_by_role("button", name="Book it").click()
    page.locator(f'.bar[id="{maud.pk}-12"]').click()
    press(page, f"Pay {money.show(story.fee)} from the fund")
    done(page, "The fund has put")
    page.locator("#roll-week").click()
    page.get_by_role("button", name="Roll the week").click()
    press(page, "Done")
    assert table.sheet(maud).purse == purse - story.wages * 7 // 12
    assert table.sheet(party_holder(table.campaign)).purse == fund - story.fee

    expect(page.get_by_role("heading", name="Last week")).to_be_visible()
    page.locator("#undo").click()
    press(page, "Undo the turn")
    done(page, "is undone")
    page.goto(table.url("treasury"))
    page.get_by_role("button", name=re.compile("Take back: To Maud")).click()
    done(page, "Taken back")
    page.goto(report)
    press(page, "Take the return back")
    press(page, "Take it back")
    expect(page.get_by_label("Percent for the fund")).to_have_value("10")
    assert standing(table)[:2] == before[:2] and table.sheet(party_holder(table.campaign)).tally.totals == {}
