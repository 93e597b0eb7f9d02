"""The procedures of single skills. Each takes the skill's check ready made, so it serves d6 and d20 alike."""

from math import prod
from typing import Literal

from rules.basics.dice import Dice, Expression, Pool
from rules.basics.errors import RuleError
from rules.basics.figures import Figure, figure
from rules.basics.money import SILVER_STANDARD, Coinage
from rules.basics.rolls import Rolled
from rules.basics.words import counted
from rules.character.checks import Check, Observer, chance_unnoticed, sneak_past
from rules.character.sheet import Sheet
from rules.character.trials import Trial, TrialRolls, check_trial

DISCOUNT = Expression((Pool(4, 20),))  # percent
DISCOUNT_LABEL = "Discount"
FIRST_AID_ROUNDS = Expression((Pool(1, 6),))
LOYALTY = Expression((Pool(2, 6),))

# A skill, the skill that may hold it down, and when it does.
CAPS = {
    "craft": ("tinker", "Complex or mechanical work, which uses the lower of Craft and Tinker"),
    "scholarship": ("languages", "Books in a foreign tongue, where Scholarship counts no higher than Languages"),
}

Inspection = Literal["casual", "save", "close"]


def skill_notes(sheet: Sheet, key: str) -> list[str]:
    """What a skill gives besides its check."""
    if key not in sheet.rulebook.procedures:
        return []
    level = sheet.skill(key).level
    if key == "business":
        return [f"A check appraises goods. Investments return {level - 1:+} percentage points."]
    if key == "command":
        return [f"Leads up to {troops_led(sheet):,}, whose Initiative is then {troops_initiative(sheet):+}."]
    if key in ("leadership", "animal_handling"):
        return [loyalty_modifier(sheet, animal=key == "animal_handling").working]
    if key == "scholarship":
        return [f"Finds what the books at hand contain. Study raises a book skill as far as level {level}."]
    if key == "medicine":
        return ["Long care takes days, so it is booked in the planner."]
    return []


def stealth_trial(stealth: Check, observer: Observer | None) -> Trial:
    """Without an observer, the distraction is such that nobody could notice."""
    if observer is None:
        return check_trial(stealth, "Nobody can notice, whatever the roll.", failed="Failure, but nobody notices")

    def roll(dice: Dice) -> TrialRolls:
        sneak = sneak_past(stealth, [observer], dice)
        return TrialRolls([sneak.stealth], sneak.saves[0])

    save = observer.save
    rule = "A vigilant observer notices if the save succeeds or Stealth fails."
    if not observer.vigilant:
        rule = "An unwary observer notices only if the save succeeds and Stealth fails."
    odds = [
        ("Unnoticed", chance_unnoticed(stealth, observer)),
        (f"{stealth.label} succeeds", stealth.chance),
        ("The observer saves", save.chance),
    ]
    return Trial("Sneak past", f"{stealth.needs}, against {save.needs}", odds, [stealth.working, rule], roll)


def deception_trial(deception: Check, inspection: Inspection, wits: Check, *, forgery: bool, literate: bool) -> Trial:
    """Close or suspicious inspection gets a Wits save, or simply sees through it."""
    if forgery and not literate:
        raise RuleError("Only someone who can read and write can forge a document.")
    check = deception._replace(label=f"{deception.label}: {'forgery' if forgery else 'disguise or pretence'}")
    if inspection == "casual":
        return check_trial(check, made="Believed", failed="Seen through")
    if inspection == "close":
        trial = check_trial(check, made="Passes at a glance, but not close inspection", failed="Seen through")
        return trial._replace(odds=[("Believed", 0.0), ("Passes at a glance", check.chance)])

    def roll(dice: Dice) -> TrialRolls:
        rolled = check.roll(dice, "Success, unless the save is made", "Seen through")
        return TrialRolls([rolled], wits.roll(dice, "Sees through it", "Is taken in") if rolled.success else None)

    odds = [
        ("Believed", check.chance * (1 - wits.chance)),
        (f"{deception.label} succeeds", check.chance),
        ("The observer saves", wits.chance),
    ]
    return Trial(check.label, f"{check.needs}, against {wits.needs}", odds, [check.working], roll)


def market_key(market: str) -> str:
    return " ".join(market.casefold().split()).removeprefix("the ")


def bargain_trial(
    business: Check, market: str, price: int | None, failed_today: set[str], money: Coinage = SILVER_STANDARD
) -> Trial:
    """`failed_today` holds the keys of the markets where this character has already failed."""
    if market_key(market) in failed_today:
        raise RuleError(f"A bargain has already failed today in {market}. Try another market, or another day.")
    check = business._replace(kind="bargain", label=f"Bargain in {market}", subject=market_key(market))

    def roll(dice: Dice) -> TrialRolls:
        rolled = check.roll(dice, "A bargain", "No bargain here today")
        if not rolled.success:
            return TrialRolls([rolled])
        throw = DISCOUNT.roll(dice)
        outcome = f"{throw.total}% off"
        if price:
            outcome += f": {money.show(price - price * throw.total // 100)} instead of {money.show(price)}"
        return TrialRolls([rolled, Rolled("skill", DISCOUNT_LABEL, str(DISCOUNT), throw, outcome=outcome)])

    rule = f"A success takes {DISCOUNT} percent off, {DISCOUNT.mean:.0f}% on average."
    notes = [check.working, f"{rule} After a failure there is no bargain in that market that day."]
    return Trial("Bargain", check.needs, [("A bargain", check.chance)], notes, roll)


def troops_led(sheet: Sheet) -> int:
    return int(10 ** (sheet.skill("command").level - 1))


def troops_initiative(commander: Sheet) -> int:
    return commander.role_level("warrior")


def check_troops(sheet: Sheet, troops: int) -> None:
    if troops > troops_led(sheet):
        raise RuleError(f"Command {sheet.skill('command').level} leads up to {troops_led(sheet):,}, not {troops:,}.")


def command_trial(sheet: Sheet, command: Check, troops: int) -> Trial:
    """The check made each round that the troops are out of direct contact."""
    check_troops(sheet, troops)
    return check_trial(
        command._replace(label=f"{command.label} of {troops:,}, out of contact"),
        *skill_notes(sheet, "command"),
        "In direct contact no check is needed. Out of it, check each round.",
        made="Cohesion holds",
        failed="Cohesion is lost, and with it the commander's Initiative",
    )


def loyalty_modifier(sheet: Sheet, *, animal: bool = False) -> Figure:
    """For hiring and for loyalty. With a war animal, Animal Handling stands in for Leadership."""
    held = sheet.skill("animal_handling" if animal else "leadership")
    return figure(
        "A war animal's loyalty" if animal else "Hiring and loyalty",
        None,
        (sheet.modifier("charisma"), sheet.rulebook.ruleset.attributes["charisma"]),
        (held.level - 1, f"for {held.skill.name} {held.level}"),
        signed=True,
    )


def loyalty_trial(sheet: Sheet, purpose: str, morale: int, modifier: int = 0) -> Trial:
    """`purpose` is hiring, loyalty or animal. The follower's morale and the modifier make a target for 2d6."""
    leader = loyalty_modifier(sheet, animal=purpose == "animal")
    target = figure("Target", None, (morale, "morale"), (leader.value, "for the leader"), (modifier, "modifier"))
    hiring = purpose == "hiring"
    label = "Hiring" if hiring else leader.name if purpose == "animal" else "Loyalty"
    check = Check("loyalty", label, LOYALTY, target.value, True, purpose, target.working)
    made, failed = ("Takes the job", "Turns it down") if hiring else ("Stays true", "Wavers")
    return check_trial(check, leader.working, made=made, failed=failed)


def first_aid_trial(first_aid: Check, further_save: Check | None) -> Trial:
    """Grants the patient `further_save` against poison or disease; without one, stabilises the critical."""

    def roll(dice: Dice) -> TrialRolls:
        rolled = first_aid.roll(dice, "Grants a further save" if further_save else "Stabilised", "No help")
        throw = FIRST_AID_ROUNDS.roll(dice)
        rounds = f"Takes {counted(throw.total, 'round')}"
        took = Rolled("skill", f"{first_aid.label}: time taken", str(FIRST_AID_ROUNDS), throw, outcome=rounds)
        return TrialRolls([rolled, took], further_save.roll(dice) if further_save and rolled.success else None)

    odds = [("Stabilised", first_aid.chance)]
    if further_save:
        odds = [("The patient saves", first_aid.chance * further_save.chance), ("A further save", first_aid.chance)]
    notes = [first_aid.working, f"It takes {FIRST_AID_ROUNDS} rounds, whether it works or not."]
    return Trial(first_aid.label, first_aid.needs, odds, notes, roll)


def require_critical(patient: Sheet, name: str) -> None:
    if patient.condition != "critical":
        raise RuleError(f"{name} is {patient.condition}, and only the critical need stabilising.")


def group_odds(checks: list[Check]) -> list[tuple[str, float]]:
    return [
        ("At least one succeeds", 1 - prod(1 - check.chance for check in checks)),
        ("All succeed", prod(check.chance for check in checks)),
    ]
