"""The start of Medicine's long care."""

from rules.basics.dice import Dice, Expression, Pool
from rules.basics.errors import RuleError
from rules.basics.money import SILVER, show_money
from rules.basics.rolls import Rolled
from rules.character.checks import Check, skill_check
from rules.character.sheet import ON_THEIR_FEET, Sheet
from rules.downtime.plans import Care

DAILY_SILVER = Expression((Pool(2, 4),))
HELPS = "1 more hit point a day, and any failed save against illness may be rolled again"


def needs_care(patient: Sheet) -> bool:
    return patient.condition in ("incapacitated", "critical")


def care_check(healer: Sheet) -> Check:
    if "medicine" not in healer.rulebook.skills:
        raise RuleError("Long care needs the Medicine skill, which this campaign does not have.")
    return skill_check(healer, "medicine")


def begin_care(name: str, patient: Sheet, healer: Sheet, dice: Dice) -> tuple[Care, Rolled, Rolled]:
    """The one check of a treatment, and its daily cost, which the patient's purse bears."""
    if not needs_care(patient):
        raise RuleError(f"Long care is for the incapacitated, and {name} is {patient.condition}.")
    if healer.condition not in ON_THEIR_FEET:
        raise RuleError("A healer must be on their feet.")
    least = DAILY_SILVER.pools[0].count * SILVER
    if patient.purse < least:
        raise RuleError(f"{name} has {show_money(patient.purse)}, and care costs {DAILY_SILVER} sp a day.")
    check = care_check(healer).roll(dice, HELPS, "The care does not help")
    cost = DAILY_SILVER.roll(dice)
    fee = Rolled("care", "The cost of care", str(DAILY_SILVER), cost, outcome=f"{cost.total} sp a day")
    return Care(cost.total * SILVER, bool(check.success)), check._replace(label=f"{check.label}, long care"), fee
