"""Magic through the pages: the days that a player picks, the days needed, and what is made."""

import io

import pytest

from characters.models import Item, Roll
from characters.queries.rulebook import rules_in_force
from characters.services.house_rules import save_house_rules
from rules.basics.money import SILVER
from rules.character.items import gain_item
from rules.character.magic_items import spells_in
from rules.character.spells import rewrite_spellbook
from rules.downtime.activities import DAYS_NEEDED
from rules.downtime.goals import Goal, quote
from rules.downtime.particulars import Particulars
from tests.training.steps import book, change, roll, send_away, standing
from tests.training.test_activities import correct, words
from training.models import Order, Tutor
from training.queries.history import attempts, luck
from training.services.turns import undo_turn
from training.services.tutors import save_tutor
from whetstone.archive.export import export_character
from whetstone.verification import faults_in

RESEARCH = {"goal": "activity:research_a_spell", "spells": "web"}
PALE_FIRE = "invented_magic_user_pale_fire"


@pytest.fixture
def table(lotfp_table):
    return lotfp_table


def caster(table, name="Ysolde", path="magic_user"):
    return table.add(name, {path: 3}, silver=20_000, owner=table.player)


def library(table, worth=2000, kind="library"):
    return save_tutor(seat=table.seat(), name=f"The {kind}", kind=kind, worth=worth * SILVER)


def invent(table, character, goal="activity:invent_a_spell", name="Pale Fire", days=7):
    return book(table, character, goal, particulars=Particulars(name, spell_level=1, days=days), stop_attempts=1)


def test_the_chart_marks_the_cheapest_stay_and_follows_the_days_and_the_library(table):
    address, client = table.url("new_order", caster(table)), table.client(table.player)
    order = RESEARCH | {"tome": library(table).pk}
    assert client.get(address, RESEARCH).context["form"]["tome"].value() == order["tome"]
    page = client.post(address, order | {"preview": 1})
    assert "27 days: 91% · cheapest 675 sp 744 sp for each success" in words(page)
    assert [bar.stay.days for bar in page.context["stays"] if bar.chosen] == [27]
    chances = [
        client.post(address, each | {"preview": 1, "days": 21}).context["line"].attempt.chance
        for each in (order, RESEARCH)
    ]
    assert chances == pytest.approx([0.625, 0.0463], abs=1e-4)
    hopeless = client.post(address, order | {"preview": 1, "days": 2})
    assert "2 days cannot be enough" in words(hopeless)
    assert hopeless.context["stays"]
    client.post(address, order)
    booked = Order.objects.get()
    assert (booked.particulars.days, booked.stop_on_success, booked.stop_attempts) == (27, True, None)


def test_saving_an_order_unchanged_keeps_its_days_and_other_days_say_that_it_starts_afresh(table):
    order = book(table, caster(table), RESEARCH["goal"], particulars=Particulars(spells=("web",)), tome=library(table))
    roll(table)
    address, client = table.url("edit_order", order), table.client()
    shown = {field.name: field.value() for field in client.get(address).context["form"] if field.value() is not None}
    assert "starts afresh" in words(client.post(address, shown | {"days": 29, "preview": 1}))
    assert client.post(address, shown).status_code == 302
    assert Order.objects.get().days_done == 7


def test_the_days_needed_are_the_referee_s_alone_who_can_correct_them(table):
    ysolde = caster(table)
    book(table, ysolde, RESEARCH["goal"], particulars=Particulars(spells=("web",), days=21), tome=library(table))
    turn = roll(table, 21, 6, 6, 5, 2)
    assert "Days needed, 3d6 (3d6 × 2 days, -1 INT): 33 days needed" in words(
        table.client().get(table.url("report", turn))
    )
    player, file = table.client(table.player), io.BytesIO()
    assert "secret roll 62% ✗ The days were too few" in words(player.get(table.url("report", turn)))
    export_character(table.seat(table.player), ysolde.pk, file)
    pages = (table.url("report", turn), table.url("dice_log"), table.url("log_csv"), table.url("planner"))
    assert not any(b"days needed" in each for each in (file.getvalue(), *(b"".join(player.get(at)) for at in pages)))
    assert luck(attempts(table.seat()))[0].expected == 0.625
    correct(table, Roll.objects.get(kind=DAYS_NEEDED), 1, 1, 1)
    assert "Web" in [spell.name for spell in table.sheet(ysolde).known_spells]
    assert {each.secrecy for each in Roll.objects.filter(kind=DAYS_NEEDED)} == {2}
    assert not list(faults_in(table.campaign.pk))


def test_the_planner_and_the_preview_warn_that_a_break_loses_the_work(table):
    ysolde = caster(table)
    book(table, ysolde, RESEARCH["goal"], particulars=Particulars(spells=("web",)))
    send_away(table, [ysolde], 3, 5)
    assert "the work is lost" in words(table.client().get(table.url("planner")))
    assert "Research Web is broken off, and lost" in words(table.client().get(table.url("roll_turn")))


def test_a_library_or_laboratory_has_a_worth_and_need_teach_nothing(table):
    given, client = {"name": "The cellar", "bonus": 0, "worth": "3000", "version": 0}, table.client()
    refused = client.post(table.url("new_tutor"), given | {"kind": "tutor"})
    assert set(refused.context["form"].errors) == {"worth", "teaches"}
    client.post(table.url("new_tutor"), given | {"kind": "laboratory"})
    assert Tutor.objects.get().worth == 3000 * SILVER
    assert "laboratory worth 3,000 sp" in words(table.client(table.player).get(table.url("tutors")))


def test_a_wand_of_two_spells_arrives_with_its_charges(table):
    ysolde = caster(table)
    change(table, ysolde, rewrite_spellbook, ["sleep", "web"], [])
    places = {"tome": library(table, 3000).pk, "laboratory": library(table, 3000, "laboratory").pk}
    order = {"goal": "activity:make_a_wand", "spells": ["sleep", "web"], "days": 29, **places}
    table.client().post(table.url("new_order", ysolde), order)
    roll(table, 29, 1)
    wand = Item.objects.get()
    assert (wand.charges, [spell.key for spell in spells_in(table.rulebook, wand.name)]) == (10, ["sleep", "web"])


def test_only_a_scroll_that_is_held_can_be_copied_and_it_counts_as_a_source(table):
    table.set_options(spell_needs_source=True, learn_spells=True)
    ysolde, client = caster(table), table.client()
    assert "It needs “Scroll of …” for a spell" in words(client.get(table.url("pick_goal", ysolde)))
    assert "needs a source" in quote(table.sheet(ysolde), Goal("spell", "web")).closed
    change(table, ysolde, gain_item, "Scroll of Web")
    assert not quote(table.sheet(ysolde), Goal("spell", "web")).closed
    form = client.get(table.url("new_order", ysolde), {"goal": "activity:copy_from_a_scroll"}).context["form"]
    assert [key for key, _ in form.fields["spells"].choices] == ["", "web"]


def test_an_invented_spell_is_written_on_a_scroll_in_the_same_turn_and_undo_leaves_nothing_on_offer(table):
    ysolde, wren, client = caster(table), caster(table, "Wren"), table.client()
    invent(table, ysolde)
    client.post(table.url("new_order", ysolde), {"goal": "activity:write_a_scroll", "spells": PALE_FIRE, "days": 7})
    for page in (table.url("planner"), table.url("sheet", ysolde), table.url("training", ysolde)):
        assert "Scroll of Pale Fire" in words(client.get(page))
    assert PALE_FIRE not in table.rulebook.spells
    assert not list(faults_in(table.campaign.pk))
    before = standing(table)
    roll(table, 14, *[1] * 6)
    assert [spell.key for spell in spells_in(table.rulebook, Item.objects.get().name)] == [PALE_FIRE]

    def copyable():
        form = client.get(table.url("new_order", wren), {"goal": "activity:copy_from_a_book"}).context["form"]
        return PALE_FIRE in dict(form.fields["spells"].choices)

    assert copyable()
    undo_turn(seat=table.seat())
    assert standing(table) == before
    assert not copyable()
    assert not list(faults_in(table.campaign.pk))


def test_an_invented_prayer_is_its_inventor_s_alone_and_keeps_its_text_through_a_correction(table):
    hob, other = caster(table, "Hob", "cleric"), caster(table, "Anselm", "cleric")
    invent(table, hob, "activity:pray_for_a_new_spell")
    roll(table, 7, 1, 1, 1, 1)
    key = "invented_cleric_pale_fire"
    layer = rules_in_force(table.seat().campaign).with_entries({"spells": [{"key": key, "text": "It burns cold."}]})
    save_house_rules(seat=table.seat(), layer=layer)
    for faces, known in (((6, 6, 6, 6), False), ((1, 1, 1, 2), True)):
        correct(table, Roll.objects.get(kind=DAYS_NEEDED, voided=False), *faces, then=[2])
        assert table.rulebook.spells[key].retired != known
    assert "It burns cold." in words(table.client().get(table.url("sheet", hob)))
    assert not table.sheet(other).knows(table.rulebook.spells[key])
    assert "Pale Fire" not in words(table.client().get(table.url("sheet", other)))


def test_spells_named_in_another_script_are_kept_apart(table):
    for name in ("火", "氷"):
        invent(table, caster(table, name), name=name)
    roll(table, 7, *[1] * 8)
    assert {spell.name for spell in table.rulebook.spells.values() if spell.invented} == {"火", "氷"}


def test_bx_research_takes_its_fixed_days_and_gold(bx_table):
    table = bx_table
    ysolde = table.add("Ysolde", {"magic_user": 3}, silver=2000)
    table.client().post(table.url("new_order", ysolde), RESEARCH)
    roll(table, 28, 16)
    sheet = table.sheet(ysolde)
    assert (sheet.purse, sheet.knows(sheet.rulebook.spells["web"])) == (0, True)
