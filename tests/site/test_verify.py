import io

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import F

from campaigns.models import Campaign
from characters.models import Character, Fact, Roll
from characters.services.recorder import open_recorder
from rules.basics.dice import RandomDice
from rules.character.facts import Change, Kind
from tests.site.played import play
from training.models import Care, HeldThrow, Notice, Order, OrderBefore
from training.services.turns import advance_clock
from whetstone.archive.export import export_campaign, export_character
from whetstone.archive.importing import import_campaign, import_character
from whetstone.demo import create_sample_campaign
from whetstone.verification import faults_in


def test_played_sample_and_imported_campaigns_are_sound(table):
    play(table)
    create_sample_campaign(table.referee, 12)
    whole, one = io.BytesIO(), io.BytesIO()
    export_campaign(table.campaign.pk, whole)
    export_character(table.seat(), table.osric.pk, one)
    import_campaign(user=table.stranger, file=io.BytesIO(whole.getvalue()))
    import_character(seat=table.seat(), file=io.BytesIO(one.getvalue()), as_copy=True)
    assert call_command("verify", stdout=io.StringIO()).startswith("Checked 4 campaigns: every sheet")


def test_each_kind_of_damage_is_named(table):
    osric = play(table).osric
    advance_clock(seat=table.seat(), from_day=24, days=140, dice=RandomDice(seed=1))
    live, undone = table.campaign.turns.filter(voided=False).order_by("pk"), table.campaign.turns.get(voided=True)
    campaign, sheet = Campaign.objects.filter(pk=table.campaign.pk), Character.objects.filter(pk=osric.pk)
    attempts = Roll.objects.filter(kind="training", voided=False)
    coins = Fact.objects.filter(character=osric, kind=Kind.COIN, voided=False)
    totals = sheet.get().totals

    def record(*changes):
        with open_recorder(table.seat()) as recorder:
            recorder.record(recorder.character(osric.pk), [Change(*change) for change in changes], "Damage")

    def hold_dice():
        HeldThrow.objects.create(character=osric, day=3, kind="training", dice="1d6", total=1, typed=True)

    damage = {
        "but the ledger comes to": lambda: coins.filter(turn=None).delete(),
        "the sheet has 5 for XP, but the history comes to 0": lambda: sheet.update(totals=totals | {"xp": {"": 5}}),
        "the sheet has 0 for level “specialist”": lambda: sheet.update(totals=totals | {"level": {}}),
        "totals cannot be read": lambda: sheet.update(totals={"coin": 7}),
        "unknown kind, “luck”": lambda: coins.update(kind="luck"),
        "16 for thirds of the skill “climb”, outside 0 to 15": lambda: record((Kind.SKILL, "climb", 16)),
        "113 for score “agility”, outside -10 to 99": lambda: record((Kind.SCORE, "agility", 100)),
        "2 for spell “sleep”": lambda: record((Kind.SPELL, "sleep", 2)),
        "-1 for wounds, which cannot be negative": lambda: record((Kind.WOUNDS, "", -1)),
        "and 20 is the highest": lambda: record((Kind.LEVEL, "warrior", 20)),
        "the clock stands at day 165, but the turns end on day 164": lambda: campaign.update(day=165),
        "starts on day 14, but the turns before it end on day 7": lambda: live.filter(from_day=7).delete(),
        "lasts 0 days": lambda: live.update(days=0),
        "table dice are still held": hold_dice,
        "its turns go up to revision": lambda: live.update(revision=10**6),
        "its facts go up to revision": lambda: coins.update(revision=10**6),
        "its rolls go up to revision": lambda: attempts.update(revision=10**6),
        "undone, but still has facts": lambda: undone.fact_set.update(voided=False),
        "undone, but still has rolls": lambda: undone.roll_set.update(voided=False),
        "undone, but still has notices": lambda: Notice.objects.update(turn=undone),
        "undone, but still has orders": lambda: OrderBefore.objects.update(turn=undone),
        "undone, but still has treatments": lambda: Care.objects.update(ended_in=undone),
        "has facts dated outside": lambda: coins.update(day=F("day") + 1),
        "has rolls dated outside": lambda: attempts.update(day=-1),
        "but its dice show [99]": lambda: attempts.update(faces=[99]),
        "is logged as a failure": lambda: attempts.filter(success=False).update(target=99),
        "has no gain for it": lambda: Fact.objects.filter(reason="Training").delete(),
        "no successful roll for it": lambda: attempts.filter(success=True).delete(),
        "Osric Vane (character {}): the orders count 0 attempts": lambda: Order.objects.update(attempts=0),
    }
    assert not list(faults_in(table.campaign.pk))
    missed = {}
    for words, harm in damage.items():
        with transaction.atomic():
            harm()
            faults = list(faults_in(table.campaign.pk))
            transaction.set_rollback(True)
        if not any(words.format(osric.pk) in fault for fault in faults):
            missed[words] = faults
    assert not missed


def test_the_command_prints_each_fault_on_a_line_and_fails(table):
    osric = table.add("Osric\nVane", silver=20)
    Fact.objects.filter(kind=Kind.COIN).update(amount=150)
    out = io.StringIO()
    with pytest.raises(CommandError, match="Found 1 fault in 2 campaigns"):
        call_command("verify", stdout=out)
    assert out.getvalue() == (
        f"The Salt Marches (campaign {table.campaign.pk}): Osric Vane (character {osric.pk}): "
        "the purse holds 20 sp, but the ledger comes to 15 sp.\n"
    )
    assert call_command("verify", table.other_campaign.pk, stdout=out).startswith("Checked 1 campaign:")
    with pytest.raises(CommandError, match="There is no campaign"):
        call_command("verify", 10**30)
