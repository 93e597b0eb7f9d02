"""The start of Medicine's long care."""

from rules.basics.dice import Dice, Expression, Pool
from rules.basics.errors import RuleError
from rules.basics.rolls import Rolled
from rules.character.checks import Check, skill_check
from rules.character.sheet import ON_THEIR_FEET, Sheet
from rules.downtime.plans import Care

DAILY_COINS = Expression((Pool(2, 4),))  # of the ruleset's main coin
DAILY_SILVER = DAILY_COINS  # its released name
SECOND_SAVE = "any failed save against illness may be rolled again"
HELPS = f"1 more hit point a day, and {SECOND_SAVE}"


def needs_care(patient: Sheet) -> bool:
    return patient.condition in ("incapacitated", "critical")


def help_for(patient: Sheet) -> str:
    """What a success gives."""
    return HELPS if needs_care(patient) else SECOND_SAVE


def care_check(healer: Sheet) -> Check:
    if "medicine" not in healer.rulebook.skills:
        raise RuleError("Long care needs the Medicine skill, which this campaign does not have.")
    return skill_check(healer, "medicine")


def begin_care(name: str, patient: Sheet, healer: Sheet, dice: Dice) -> tuple[Care, Rolled, Rolled]:
    """The one check of a treatment, and its daily cost, which the patient's purse bears."""
    if patient.condition == "dead":
        raise RuleError(f"{name} is dead, and past all care.")
    if healer.condition not in ON_THEIR_FEET:
        raise RuleError("A healer must be on their feet.")
    money = patient.rulebook.money
    if patient.purse < DAILY_COINS.pools[0].count * money.coin.worth:
        raise RuleError(f"{name} has {money.show(patient.purse)}, and care costs {DAILY_COINS} {money.main} a day.")
    check = care_check(healer).roll(dice, help_for(patient), "The care does not help")
    cost = DAILY_COINS.roll(dice)
    fee = Rolled("care", "The cost of care", str(DAILY_COINS), cost, outcome=f"{cost.total} {money.main} a day")
    care = Care(cost.total * money.coin.worth, bool(check.success), for_illness=not needs_care(patient))
    return care, check._replace(label=f"{check.label}, long care"), fee
