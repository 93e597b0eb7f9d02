import pytest
from playwright.sync_api import expect

from bestiary.services import preparing, rounds
from bestiary.services.listings import save_listing
from campaigns.models import Campaign
from characters.models import Character, Item
from characters.services.recorder import open_recorder
from characters.services.spells import prepare_spells
from rules.basics.dice import RandomDice, parse_expression
from rules.character.facts import Change, Kind
from rules.character.spells import slots_of
from tests.bestiary.cast import ogre
from tests.training.steps import roll
from training.models import JournalEntry, Order, Tutor

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
GAP_MS = 150


@pytest.fixture
def osric(live_table):
    osric = live_table.add(levels={"specialist": 1, "mage.wizard": 1}, owner=live_table.player, hit_points=9)
    with open_recorder(live_table.seat()) as recorder:
        recorder.record(recorder.character(osric.pk), [Change(Kind.SPELL, "sleep", 1)], "Learnt")
    Item.objects.create(character=osric, name="Torch", quantity=10)
    return osric


def slowed(page):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": 100, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)
    return page


def double_tap(page, button, gap):
    """The page's clock is told the gap, so that a busy machine cannot stretch it."""
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.set_fixed_time(1000)
    page.touchscreen.tap(*spot)
    gap()
    page.clock.set_fixed_time(1000.35)
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(400)
    page.clock.set_fixed_time(1060)


def test_a_double_tap_is_one_press_even_when_the_page_has_changed_under_the_finger(live_table, osric, visit):
    page = slowed(visit(osric.get_absolute_url(), live_table.player, **PHONE))
    use = page.get_by_role("button", name="Use one")
    double_tap(page, use, lambda: None)
    expect(page.get_by_text("× 9")).to_be_visible()
    page.goto(live_table.url("training", osric))
    double_tap(page, page.locator(".offer:enabled").first, lambda: expect(page.locator("#notices p")).to_be_visible())
    assert (osric.items.get().quantity, Order.objects.count()) == (9, 1)


def test_a_double_tap_hurts_once_and_leaves_a_spell_cast(live_table, osric, visit):
    slot = slots_of(live_table.sheet(osric), [])[0]
    prepare_spells(seat=live_table.seat(), character_id=osric.pk, choices={slot.key: "sleep"})
    page = slowed(visit(osric.get_absolute_url(), live_table.player, **PHONE))
    hurt, restore = expect(page.locator("#hit-points b")), page.get_by_role("button", name="Restore Sleep")
    double_tap(page, page.get_by_role("button", name="Hurt"), lambda: hurt.to_have_text("8"))
    double_tap(page, page.get_by_role("button", name="Cast Sleep"), lambda: expect(restore).to_be_visible())
    osric.refresh_from_db()
    assert (live_table.sheet(osric).hit_points, osric.prepared) == (8, [[slot.key, "sleep", True]])


def test_a_lost_reply_is_pressed_again_and_counts_once_and_a_later_press_counts(live_table, osric, visit):
    page = visit(osric.get_absolute_url(), live_table.player, **PHONE)
    page.route("**/gear/use", lambda route: (route.fetch(), route.abort()), times=1)
    use = page.get_by_role("button", name="Use one")
    use.tap()
    expect(page.get_by_text("got no answer")).to_be_visible()
    expect(page.get_by_text("× 9")).to_be_visible(timeout=15_000)
    for left in (9, 8):
        page.wait_for_timeout(600)
        with page.expect_response(lambda response: response.url == page.url):
            use.tap()
        assert osric.items.get().quantity == left


def tap_twice(page, label, **fields):
    for field, text in fields.items():
        page.locator(f"[name={field}]:visible").fill(text)
    button = page.get_by_role("button", name=label, exact=True).last
    double_tap(page, button, lambda: page.wait_for_timeout(GAP_MS))
    page.wait_for_load_state()


def test_a_double_tap_makes_one_row(live_table, osric, visit):
    page, url = slowed(visit("/", **PHONE)), live_table.url
    forms = [
        ("/campaigns/new", "Start the campaign", {"name": "The Fens"}, Campaign.objects.filter(name="The Fens")),
        (url("new_character"), "Random character", {}, Character.objects.exclude(pk=osric.pk)),
        (url("new_order", osric) + "?goal=skill:climb", "Book it", {}, Order.objects.all()),
        (url("new_tutor"), "Save", {"name": "Mother Agnes"}, Tutor.objects.filter(name="Mother Agnes")),
        (url("new_entry"), "Save", {"title": "Rain"}, JournalEntry.objects.all()),
    ]
    for address, button, fields, rows in forms:
        page.goto(address)
        for box in page.locator("[name=teaches][value='skill:*']").all():
            box.check()
        tap_twice(page, button, **fields)
        assert rows.count() == 1, address


def test_a_double_tap_wounds_once_and_casts_once(live_table, osric, visit):
    page = slowed(visit(osric.get_absolute_url(), **PHONE))
    page.locator("#damage").fill("2")
    tap_twice(page, "Hurt")
    expect(page.locator("#hit-points")).to_contain_text("7 of 9")
    page.get_by_role("link", name="Prepare").click()
    page.locator("#dialog select").first.select_option("sleep")
    page.locator("#dialog .main").click()
    tap_twice(page, "Cast Sleep")
    expect(page.get_by_role("button", name="Restore Sleep")).to_be_visible()

    page.goto(live_table.url("encounter", running_fight(live_table, osric)))
    page.get_by_label("Damage to Osric Vane").fill("3")
    tap_twice(page, "Apply")
    assert live_table.sheet(osric).hit_points == 4


def running_fight(table, character):
    act = {"seat": table.seat(), "dice": RandomDice(1)}
    listing = save_listing(seat=table.seat(), listing_id=None, monster=ogre(), tags=[])
    fight = preparing.prepare_encounter(**act, name="Ford", notes="", party=[character.pk], initiative_die=True)
    preparing.add_creatures(**act, encounter_id=fight.pk, listing_id=listing.pk, count=parse_expression("1"))
    rounds.start_fight(**act, encounter_id=fight.pk)
    return fight


def test_work_in_two_steps_is_done_once_and_reported_as_done(live_table, osric, visit):
    live_table.set_options(advancement="experience")
    page, before = slowed(visit(live_table.url("award_xp"), **PHONE)), live_table.sheet(osric).xp
    tap_twice(page, "Show the shares", xp="100")
    tap_twice(page, "Award it")
    expect(page.locator("#notices .success")).to_contain_text("100 XP")
    assert live_table.sheet(osric).xp == before + 100

    page.goto(live_table.url("import_roster"))
    roster = live_table.client().get(live_table.url("export_roster")).text.replace("Osric Vane", "Wren")
    tap_twice(page, "Preview", text=roster)
    tap_twice(page, "Import")
    expect(page.locator("#notices .success")).to_contain_text("1 character")
    assert Character.objects.filter(name__startswith="Wren").count() == 1


def test_a_lone_button_counts_again_only_once_its_result_has_been_seen(live_table, visit):
    page = visit(live_table.url("new_character"))
    page.route("**/characters/random", lambda route: (route.fetch(max_redirects=0), route.abort()), times=1)
    for made in (1, 1, 2):
        with page.expect_event("framenavigated"):
            page.get_by_role("button", name="Random character").click()
        page.wait_for_timeout(600)
        assert Character.objects.count() == made
        page.go_back()


def test_a_refusal_is_shown_though_the_page_is_refreshed_while_it_is_on_its_way(live_table, osric, visit):
    roll(live_table)
    page, held = visit(live_table.url("planner")), []
    page.route("**/undo", lambda route: held.append(route))
    page.locator("#undo").click()
    roll(live_table)
    with page.expect_response(page.url):
        page.evaluate("void refresh()")
    page.wait_for_timeout(300)
    held[0].continue_()
    expect(page.locator("#dialog")).to_contain_text("That did not go through")
