import pytest

from characters.models import Character, Fact, Roll
from characters.queries.history import GROWTH
from characters.services.recorder import open_recorder
from rules.downtime.goals import Goal, succeed
from tests.characters.test_creation import scores


@pytest.fixture
def osric(table):
    return table.add(skills={"stealth": 3}, owner=table.player, flat_hit_points=True)


def train(table, character, kind, key):
    with open_recorder(table.seat()) as recorder:
        fresh = recorder.character(character.pk)
        recorder.record(fresh, succeed(recorder.sheet(fresh), Goal(kind, key), None), "Training")


def award(table, xp, characters, **values):
    shares = {f"share.{character.pk}": character.share for character in characters}
    return table.client().post(table.url("award_xp"), {"xp": xp, "split": "total", **shares, **values})


def give_xp(table, xp, character):
    award(table, xp, [character], shown=award(table, xp, [character]).context["shown"])


def as_opened(form):
    """What a browser would send back for a form that nobody touched."""
    values = {field.html_name: field.value() for field in form if field.value() is not None}
    return values | {form[name].html_initial_name: value for name, value in values.items()}


def test_xp_shares_are_shown_and_then_applied_once(table):
    party = [*(table.add(name) for name in "ABCD"), table.add("Retainer", share=0.5)]
    preview = award(table, 900, party)
    assert [row["gain"] for row in preview.context["rows"]] == ["+200"] * 4 + ["+100"]
    assert not Fact.objects.filter(kind="xp").exists()
    referee, shares = table.client(), {f"share.{character.pk}": character.share for character in party}
    press = {"xp": 900, "split": "total", "shown": preview.context["shown"], "press_key": "once", **shares}
    for _ in range(2):
        answer = referee.get(referee.post(table.url("award_xp"), press)["Location"]).text
        assert "900 XP awarded" in answer and "nothing was awarded" not in answer
    assert [table.sheet(character).xp for character in party] == [200, 200, 200, 200, 100]


def test_xp_changed_after_the_preview_is_shown_again(table, osric):
    shown = award(table, 900, [osric]).context["shown"]
    assert "nothing was awarded yet" in award(table, 9000, [osric], shown=shown).text
    assert table.sheet(osric).xp == 0


def test_xp_can_be_for_each_share_and_needs_somebody(table):
    party = [table.add("A"), table.add("Retainer", share=0.5)]
    assert [row["gain"] for row in award(table, 300, party, split="each").context["rows"]] == ["+300", "+150"]
    assert "Nobody has a share" in award(table, 300, []).text
    assert "A: That would make -300 XP" in award(table, -300, party, split="each").text


def test_a_player_takes_a_level_that_xp_has_paid_for_and_spends_its_points(table, osric):
    table.set_options(advancement="experience")
    player, level_up = table.client(table.player), table.url("level_up", osric)
    assert "No level is due" in player.post(level_up, {"version": 1, "path": "specialist"}).text
    give_xp(table, 4000, osric)
    assert "2 levels due" in player.get(table.url("party")).text
    assert player.post(level_up, {"version": 1, "path": "warrior", "trained": "on"}).status_code == 422
    assert [player.post(level_up, {"version": 1, "path": "specialist"}).status_code for _ in range(2)] == [302, 409]
    assert "4 skill points" in player.get(table.url("party")).text
    player.post(table.url("spend_points", osric), {"skill.stealth": 1})
    sheet = table.sheet(osric)
    assert (sheet.level, sheet.max_hit_points, sheet.skill("stealth").level, sheet.unspent_points) == (2, 10, 4, 3)


def test_the_referee_vouches_for_training_in_a_new_class_and_may_type_the_die(table, osric):
    def level_up(**values):
        return table.client().post(table.url("level_up", osric), {"version": 1, "path": "warrior", **values})

    assert "training is at hand" in level_up().text
    assert "A d8 cannot show 9" in level_up(trained="on", face=9).text
    level_up(trained="on", face=8)
    assert table.sheet(osric).max_hit_points == 15
    assert list(Roll.objects.values_list("faces", "typed")) == [([8], True)]


def test_an_owed_hit_die_is_flagged_and_awarded(table, osric):
    table.set_options(hit_dice="by_hand")
    train(table, osric, "class", "warrior")
    assert "hit die owed" in table.client().get(table.url("party")).text
    table.client().post(table.url("award_hit_die", osric))
    assert table.sheet(osric).max_hit_points == 11
    assert "hit die owed" not in table.client().get(table.url("party")).text


def test_a_level_is_lost_and_won_back(table, osric):
    table.client().post(table.url("lose_level", osric), {"version": 1, "path": "specialist", "reason": "A wight"})
    assert table.sheet(osric).level == 0
    table.client().post(table.url("level_up", osric), {"version": 0, "path": "specialist"})
    sheet = table.sheet(osric)
    assert (sheet.level, sheet.max_hit_points, sheet.unspent_points) == (1, 6, 0)


def test_losing_a_level_says_what_xp_will_go(table):
    hob = table.add("Hob", {"warrior": 3})
    address = table.url("lose_level", hob)
    assert "No XP is lost" in table.client().get(address).text
    table.set_options(advancement="experience")
    give_xp(table, 500, hob)
    assert "2,500 XP go with it, from 4,500 down to 2,000" in table.client().get(address).text
    table.client().post(address, {"version": 3, "path": "warrior", "reason": "A wight"})
    assert table.sheet(hob).xp == 2000


def test_an_attribute_is_changed_for_good_and_for_a_time(table, osric):
    def change(**values):
        return table.client().post(
            table.url("change_attribute", osric), {"attribute": "nerve", "reason": "Fear"} | values
        )

    assert change(amount=-1, term="good", days=3).status_code == 422
    change(amount=-1, term="good")
    change(amount=-4, term="time", days=3)
    assert (table.sheet(osric).score("nerve"), table.sheet(osric).on(3).score("nerve")) == (8, 12)
    table.client().post(table.url("end_attribute_change", osric), {"key": "nerve:2"})
    assert table.sheet(osric).score("nerve") == 12


def test_a_death_is_taken_back_and_both_stay_in_the_history(table, osric):
    for page, condition in (("death", "dead"), ("death", "dead"), ("take_back_death", "well")):
        table.client().post(table.url(page, osric), {"reason": page})
        assert table.sheet(osric).condition == condition
    deaths = osric.facts.filter(kind="death", voided=False).order_by("pk")
    assert [fact.note for fact in deaths] == ["Died", "Death taken back"]


def test_a_form_opened_at_stealth_3_leaves_a_later_4_alone(table, osric):
    address = table.url("correct", osric)
    opened = as_opened(table.client().get(address).context["form"])
    train(table, osric, "skill", "stealth")
    assert table.client().post(address, opened | {"skill.climb": 2}).status_code == 422  # it needs a reason
    table.client().post(address, opened | {"skill.climb": 2, "reason": "Miscounted"})
    assert [table.sheet(osric).skill(key).level for key in ("stealth", "climb")] == [4, 2]
    assert osric.facts.get(reason="Miscounted").note == "Climb corrected, 1 → 2"


def test_correcting_a_figure_that_has_moved_asks_first(table, osric):
    address = table.url("correct", osric)
    opened = as_opened(table.client().get(address).context["form"])
    for key in ("stealth", "lore"):
        train(table, osric, "skill", key)
    told = table.client().post(address, opened | {"skill.stealth": 2, "reason": "Miscounted"})
    assert told.status_code == 409 and "Stealth went from 3 to 4" in told.text
    table.client().post(address, told.context["form"].data.dict())
    assert [table.sheet(osric).skill(key).level for key in ("stealth", "lore")] == [2, 2]


def xp_notes(table, character):
    facts = character.facts.filter(GROWTH, kind="xp").order_by("pk")
    return list(facts.values_list("note", flat=True))


def test_xp_that_moves_with_a_level_is_in_the_timeline(table):
    table.set_options(advancement="experience")
    referee = table.client()
    referee.post(table.url("type_in_character"), {"name": "Hob", "class.warrior": 3, **scores(table)})
    hob = Character.objects.get()
    referee.post(table.url("level_up", hob), {"version": 3, "path": "warrior"})
    referee.post(table.url("lose_level", hob), {"version": 4, "path": "warrior", "reason": "A wight"})
    form = referee.get(table.url("correct", hob)).context["form"]
    referee.post(table.url("correct", hob), as_opened(form) | {"level.warrior": 5, "reason": "Misread"})
    give_xp(table, 500, hob)
    referee.post(table.url("lose_level", hob), {"version": 5, "path": "warrior", "reason": "Another"})
    assert xp_notes(table, hob) == [
        "XP raised to 4,000, that of level 3",
        "XP raised to 8,000, that of level 4",
        "-4,000 XP",
        "XP raised to 16,000, that of level 5",
        "+500 XP",
        "-8,500 XP",
    ]
    assert "XP raised to 8,000" in referee.get(table.url("timeline", hob)).text
