import pytest

from campaigns.models import Secrecy
from characters.models import Roll
from rules.basics.errors import RuleError
from rules.character.purse import payment
from tests.training.steps import FAIL, HTMX, PASS, agnes, book, change, empress_only, osric, roll, stealth
from training.models import Order
from training.services.turns import undo_turn
from training.services.tutors import save_tutor
from whetstone.verification import faults_in


def queue(character):
    return list(character.orders.filter(state="active").order_by("position", "pk").values_list("goal", "first_day"))


def edit(table, order, user=None, **changes):
    client, address = table.client(user), table.url("edit_order", order)
    shown = {name: value for name, value in client.get(address).context["form"].initial.items() if value is not None}
    shown = {name: getattr(value, "pk", value) for name, value in shown.items()}
    return lambda: client.post(address, shown | changes, headers=HTMX)


def approve_all(table):
    lines = table.client().get(table.url("planner")).context["requests"]
    asked = " ".join(f"{line.order.pk}:{line.order.version}" for line in lines)
    table.client().post(table.url("approve_requests"), {"requests": asked})


def act(table, order, action, user=None):
    return table.client(user).post(table.url("act_on_order", order), {"action": action}, headers=HTMX)


@empress_only
def test_the_list_shows_dice_chance_and_days_and_why_a_goal_is_closed(table):
    character, tutor = osric(table, skills={"stealth": 3, "climb": 6}), agnes(table)
    page = table.client().get(table.url("pick_goal", character)).text
    for shown in (
        "Stealth → 4",
        "4d6 ≤ 13 Agility",
        "44%",
        "7 days",
        "with Mother Agnes, 50 sp",
        "Climb can go no higher",
    ):
        assert shown in page
    table.client().post(table.url("pick_goal", character), {"choice": f"skill:stealth {tutor.pk}", "day": 14})
    order = character.orders.get()
    assert (order.first_day, order.stop_attempts, order.tutor, order.state) == (14, 1, tutor, "active")


def test_an_earlier_week_goes_before_a_later_one(table):
    character = osric(table)
    for goal, day in (("skill:climb", 14), ("skill:search", None), ("skill:tinker", 7)):
        book(table, character, goal, first_day=day, stop_attempts=1)
    assert queue(character) == [("skill:tinker", 7), ("skill:climb", 14), ("skill:search", None)]


def test_this_week_can_be_booked_when_a_later_one_is(table):
    character = osric(table)
    for goal, day in (("skill:climb", 14), ("skill:search", 0)):
        table.client().post(table.url("pick_goal", character), {"choice": goal, "day": day})
    assert [goal for goal, _ in queue(character)] == ["skill:search", "skill:climb"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"stop_level": "3"}, "stands at 3"),
        ({"stop_level": "7"}, "from 4 to 6"),
        ({"stop_attempts": "lots"}, "whole number"),
        ({"last_day": "3 April"}, "cannot come before 7 April"),
        ({"first_day": "1 May 1600"}, "has passed"),
        ({"first_day": "1 May 9000"}, "3,660 days"),
        ({"bonus": "-10", "bonus_reason": "a curse"}, "the chance is 0"),
        ({"bonus": "2"}, "Give a reason"),
        ({"days_done": "7"}, "at most 6"),
        ({"purse_floor": "plenty"}, "not a sum of money"),
        ({"goal": "class:warrior", "stop_attempts": "2"}, "needs a tutor, or your word"),
        ({"goal": "class:warrior", "attribute": "nerve", "stop_attempts": "2"}, "Only a skill"),
    ],
)
@empress_only
def test_an_impossible_order_is_refused_in_plain_words_and_the_typing_kept(table, typed, cause):
    response = table.client().post(table.url("new_order", osric(table)), {"goal": "skill:stealth", **typed})
    assert (response.status_code, Order.objects.count()) == (422, 0)
    assert cause in response.text
    assert f'value="{list(typed.values())[-1]}"' in response.text


def test_a_teacher_must_teach_the_goal_and_a_tome_helps_only_casters(table):
    character, tome = osric(table), agnes(table, name="A tome", kind="tome", teaches=["skill:*"])
    with pytest.raises(RuleError, match="does not teach Climb"):
        book(table, character, "skill:climb", tutor=agnes(table))
    with pytest.raises(RuleError, match="casting and spells only"):
        book(table, character, tome=tome)


@empress_only
def test_a_tutor_and_a_library_add_up_and_are_both_in_the_ledger(table):
    mage = table.add("Ysolde", {"mage.wizard": 5}, silver=100)
    library = agnes(table, name="The chantry", kind="library", teaches=["spell:*"], bonus=1, fee=100)
    book(table, mage, "spell:fly", tutor=agnes(table, teaches=["spell:fly"]), tome=library)
    roll(table, 28, 6, 5, 5)
    assert [spell.key for spell in table.sheet(mage).known_spells] == ["fly"]
    paid = mage.facts.filter(kind="coin", amount__lt=0).order_by("pk").values_list("reason", "amount")
    assert list(paid) == [("Mother Agnes, for Fly", -500), ("The chantry, for Fly", -100)]


@empress_only
def test_a_spell_can_be_queued_behind_the_level_that_opens_it(table):
    mage = table.add("Ysolde", {"mage.wizard": 4})
    with pytest.raises(RuleError, match="level 3 spells"):
        book(table, mage, "spell:fly")
    book(table, mage, "class:mage.wizard", stop_on_success=True)
    assert book(table, mage, "spell:fly").stop_on_success


def test_a_character_has_at_most_a_hundred_orders(table):
    character = osric(table)
    Order.objects.bulk_create(Order(character=character, goal="skill:climb", position=n) for n in range(99))
    book(table, character)
    with pytest.raises(RuleError, match="100 orders"):
        book(table, character)


def test_several_are_booked_together_or_not_at_all(table):
    ids = [osric(table).pk, osric(table, "Hob").pk, table.add("Maud", {"warrior": 1}).pk]
    refused = table.client().post(table.url("book_many"), {"goal": "skill:climb", "characters": ids})
    assert "Maud cannot train Climb" in refused.text and not Order.objects.exists()
    odds = table.client().post(table.url("book_many"), {"goal": "skill:climb", "characters": ids, "preview": 1}).text
    assert odds.count("2d6 ≤ 13") == 2 and not Order.objects.exists()
    table.client().post(table.url("book_many"), {"goal": "skill:climb", "characters": ids[:2]})
    assert Order.objects.count() == 2


def test_orders_are_reordered_put_first_and_cancelled(table):
    character = osric(table)
    first, second, third = (book(table, character, f"skill:{key}") for key in ("climb", "search", "tinker"))
    act(table, second, "earlier", table.player)
    act(table, third, "now")
    act(table, first, "cancel", table.player)
    assert queue(character) == [("skill:tinker", None), ("skill:search", None)]
    assert act(table, first, "cancel").status_code == 409


@empress_only
def test_an_order_put_aside_keeps_its_days(table):
    character = osric(table)
    book(table, character, stop_attempts=1)
    roll(table, 5)
    book(table, character, "skill:climb", stop_attempts=1, now=True)
    roll(table, 9, 1, 1, *PASS)
    assert list(Roll.objects.order_by("pk").values_list("day", "subject")) == [
        (11, "skill:climb"),
        (13, "skill:stealth"),
    ]


def test_a_halted_order_resumes_once_the_purse_can_pay(table):
    character = osric(table, silver=20)
    order = book(table, character, tutor=agnes(table))
    roll(table)
    assert "Mother Agnes asks 50 sp" in act(table, order, "resume").text
    change(table, character, lambda _: [payment(-300)])
    act(table, order, "resume", table.player)
    roll(table, 7, *PASS)
    assert (stealth(table, character), table.sheet(character).purse) == (4, 0)


def test_a_form_opened_before_a_turn_keeps_the_turns_progress(table):
    character = osric(table)
    order = book(table, character, stop_level=5)
    save = edit(table, order, stop_level=6)
    roll(table, 10, *PASS)
    assert save().status_code == 204
    order.refresh_from_db()
    assert (order.stop_level, order.attempts, order.days_done, stealth(table, character)) == (6, 1, 3, 4)


def test_a_stale_form_is_a_conflict_with_its_typing_kept(table):
    order = book(table, osric(table), stop_level=5)
    late = edit(table, order, stop_attempts=9)
    edit(table, order, stop_level=6)()
    response = late()
    assert response.status_code == 409 and 'value="9"' in response.text


def test_a_new_goal_starts_from_nothing_in_the_same_place(table):
    character = osric(table)
    order = book(table, character, stop_attempts=2)
    book(table, character, "skill:search")
    roll(table, 5)
    edit(table, order, goal="skill:climb")()
    assert queue(character) == [("skill:climb", None), ("skill:search", None)]
    assert character.orders.get(goal="skill:climb").days_done == 0


def test_a_tutor_who_joins_an_attempt_is_paid_at_once_and_only_by_the_referees_leave(table):
    character, tutor = osric(table), agnes(table)
    order = book(table, character, stop_attempts=1)
    roll(table, 6)
    edit(table, order, table.player, tutor=tutor.pk)()
    assert table.sheet(character).purse == 1200
    approve_all(table)
    roll(table, 1, *FAIL)
    assert (table.sheet(character).purse, Roll.objects.get().target) == (700, 15)


def test_a_tutor_whom_orders_count_on_cannot_leave(table):
    tutor = agnes(table)
    book(table, osric(table), tutor=tutor)
    with pytest.raises(RuleError, match="Osric Vane"):
        save_tutor(seat=table.seat(), tutor_id=tutor.pk, retired=True)


def test_requests_wait_until_the_referee_approves_them_all(table):
    characters = [osric(table), osric(table, "Hob")]
    for character in characters:
        book(table, character, "skill:climb", user=table.player, stop_attempts=2)
    roll(table)
    assert not Roll.objects.exists()
    approve_all(table)
    roll(table, 7, 1, 1, 1, 1)
    assert [table.sheet(each).skill("climb").level for each in characters] == [2, 2]


@pytest.mark.parametrize("answer", ["approve", "decline", "edit"])
def test_an_order_runs_on_while_a_players_change_to_it_waits(table, answer):
    character = osric(table)
    order = book(table, character, stop_level=4, bonus=1, bonus_reason="a tip")
    for level in (5, 6):
        edit(table, order, table.player, stop_level=level)()
    roll(table, 3)
    asked = character.orders.get(state="requested")
    if answer == "approve":
        approve_all(table)
    elif answer == "edit":
        edit(table, asked, stop_level=5)()
    else:
        table.client().post(table.url("decline_request", asked))
    running = character.orders.exclude(state="cancelled").get()
    assert (running, running.days_done, running.bonus) == (order, 3, 1)
    assert running.stop_level == {"approve": 6, "edit": 5, "decline": 4}[answer]


def test_a_request_that_changed_is_not_approved_unseen(table):
    order = book(table, osric(table), user=table.player, stop_attempts=1)
    edit(table, order, table.player, stop_attempts=50)()
    response = table.client().post(table.url("approve_requests"), {"requests": f"{order.pk}:{order.version}"})
    assert "has changed" in response.text and Order.objects.get().state == "requested"


def test_a_declined_request_is_news_for_its_player_alone_until_they_have_seen_it(table):
    order = book(table, osric(table), user=table.player)
    table.client().post(table.url("decline_request", order), {"word": "No teacher in this town"})
    player, planner = table.client(table.player), table.url("planner")
    page = player.get(planner)
    assert "No teacher in this town" in page.text
    assert "No teacher" not in table.client(table.fellow).get(planner).text
    player.post(table.url("seen"), {"revision": table.seat().campaign.revision})
    assert "Since you last looked" not in player.get(planner).text


@empress_only
def test_requests_can_go_through_by_themselves_but_for_a_new_class(table):
    table.set_options(approve_requests=True)
    character = osric(table)
    states = [book(table, character, goal, user=table.player).state for goal in ("skill:climb", "class:warrior")]
    assert states == ["active", "requested"]


@pytest.mark.parametrize("terms", [{"bonus": 5, "bonus_reason": "x"}, {"days_done": 6}, {"attribute": "nerve"}])
def test_a_player_grants_themselves_nothing(table, terms):
    with pytest.raises(RuleError, match="Only a referee"):
        book(table, osric(table), user=table.player, **terms)


@pytest.mark.parametrize(("secrecy", "seen_by"), [(0, "rpf"), (Secrecy.PRIVATE, "rp"), (Secrecy.SECRET, "r")])
def test_a_secret_order_is_absent_from_pages_counts_and_exports(table, secrecy, seen_by):
    character = osric(table)
    book(table, character, stop_attempts=2, secrecy=secrecy)
    turn = roll(table, 7, *FAIL)
    for user in (table.referee, table.player, table.fellow):
        client, sees = table.client(user), user.username[0] in seen_by
        assert client.get(table.url("planner")).context["week"].rolls == sees
        assert len(client.get(table.url("luck")).context["bars"]) == sees
        for address in (table.url("log"), table.url("log_csv"), table.url("report", turn), table.url("dice_log")):
            assert ("Stealth stays 3" in client.get(address).text) == sees


@pytest.mark.parametrize("turns_undone", [1, 2])
def test_a_tutor_who_joined_an_attempt_is_paid_once_however_far_it_is_undone(table, turns_undone):
    character, tutor = osric(table), agnes(table)
    order = book(table, character, stop_attempts=1)
    roll(table, 2)
    roll(table, 2)
    edit(table, order, tutor=tutor.pk)()
    assert not list(faults_in(table.campaign.pk))
    for _ in range(turns_undone):
        undo_turn(seat=table.seat())
    roll(table, 7, *FAIL)
    assert (table.sheet(character).purse, Roll.objects.get().target) == (700, 15)


def test_a_change_that_was_asked_for_goes_with_its_cancelled_order(table):
    character = osric(table)
    order = book(table, character, stop_level=4)
    edit(table, order, table.player, stop_level=5)()
    act(table, order, "cancel", table.player)
    assert set(character.orders.values_list("state", flat=True)) == {"cancelled"}


def test_an_older_request_cannot_undo_the_referees_own_change(table):
    character = osric(table)
    order = book(table, character, stop_level=4)
    edit(table, order, table.player, stop_level=5)()
    edit(table, order, bonus=-2, bonus_reason="a curse", secrecy=Secrecy.SECRET)()
    approve_all(table)
    assert list(character.orders.exclude(state="cancelled").values_list("bonus", "secrecy")) == [(-2, Secrecy.SECRET)]
    news = table.client(table.player).get(table.url("planner")).text
    assert "has lapsed" in news and "a curse" not in news


def test_a_request_that_the_referee_turns_into_a_secret_order_is_no_news(table):
    character = osric(table)
    edit(table, book(table, character, stop_level=4), table.player, stop_level=5)()
    edit(table, character.orders.get(state="requested"), goal="skill:tinker", secrecy=Secrecy.SECRET)()
    assert queue(character) == [("skill:tinker", None)]
    assert "Tinker" not in table.client(table.player).get(table.url("planner")).text


def test_an_order_moves_past_another_whose_change_is_waiting(table):
    character = osric(table)
    first, second = book(table, character, stop_level=4), book(table, character, "skill:climb")
    edit(table, first, table.player, stop_level=5)()
    act(table, second, "earlier")
    approve_all(table)
    assert queue(character) == [("skill:climb", None), ("skill:stealth", None)]
