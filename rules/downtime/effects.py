"""What an activity's outcome does to a character, and how that is said beforehand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.basics.amounts import Amount, parse_amount, parse_sum
from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.book.activities import CHOSEN, MAX_DAYS, Activity, ListedOutcome
from rules.book.entries import Spell
from rules.character.advancement import award_xp
from rules.character.attributes import change_for_a_time
from rules.character.facts import Change, Kind
from rules.character.health import wound
from rules.character.items import gain_item, holding, lose_item
from rules.character.purse import receive
from rules.character.sheet import Sheet
from rules.downtime.particulars import MAX_NAME, Particulars, filled_in

AMOUNTS = {
    "money": "money",
    "xp": "XP",
    "hit_points": "hit points",
    "score_change": "change of score",
    "score_days": "days of the change",
    "quantity": "how many",
    "charges": "charges",
    "days_lost": "days lost",
}


class Effects(NamedTuple):
    """Of one outcome, for one order."""

    activity: Activity
    listed: ListedOutcome
    particulars: Particulars
    spells: Sequence[Spell]  # those that the order names
    words: Mapping[str, int]
    sheet: Sheet

    def amount(self, name: str) -> Amount:
        written = getattr(self.listed, name)
        if name == "money":
            return parse_sum(written, self.sheet.rulebook.money, self.words)
        return parse_amount(written, self.words) if name != "xp" or not self._no_xp else Amount()

    def text(self, written: str) -> str:
        return filled_in(written, self.sheet.rulebook, self.particulars)

    @property
    def questions(self) -> list[str]:
        asked = (self.listed.question, self.listed.instead_of_xp if self._no_xp else "")
        return [self.text(question) for question in asked if question]

    @property
    def retainer(self) -> str:
        """The name of the one that it gives, if any."""
        return (self.text(self.listed.retainer)[:MAX_NAME] or self.activity.name) if self.listed.retainer else ""

    @property
    def learnt(self) -> Sequence[Spell]:
        """Those of the outcome's spells that are new to the character."""
        book, key = self.sheet.rulebook, self.listed.spell
        given = self.spells if key == CHOSEN else [book.spells[key]] if key else []
        return [spell for spell in given if not self.sheet.tally.get(Kind.SPELL, spell.key)]

    def in_words(self) -> str:
        """With the dice still to roll."""
        return ", ".join(self._phrases())

    def changes(self, value: Callable[[str, Amount], int]) -> list[Change]:
        """`value` says what each amount comes to. Money is lost only as far as there is any, unless debt is allowed."""
        sheet, listed = self.sheet, self.listed
        got = {name: value(name, self.amount(name)) for name in AMOUNTS if getattr(listed, name)}
        changes = []
        if copper := self._affordable(got.get("money", 0)):
            changes.append(receive(copper, sheet.rulebook.money))
        if xp := max(got.get("xp", 0), sheet.least_xp - sheet.xp):
            with suppress(RuleError):  # XP stops at its limit
                changes += award_xp(sheet, xp)
        changes += wound(sheet, -got["hit_points"]) if got.get("hit_points") else []
        if got.get("score_change") and got["score_days"] > 0:
            with suppress(RuleError):  # and so does a score
                changes += change_for_a_time(sheet, listed.score, got["score_change"], got["score_days"])
        if days := max(0, min(MAX_DAYS, got.get("days_lost", 0))):
            changes.append(Change(Kind.DAYS_LOST, "", days, f"{counted(days, 'day')} lost"))
        if name := self.retainer:
            changes.append(Change(Kind.RETAINER, name, 1, f"{name} is now a retainer"))
        return changes + self.lasting(got.get("quantity", 1), got.get("charges", 0))

    def lasting(self, quantity: int, charges: int) -> list[Change]:
        """Items, spells and steps: what a later order may build on."""
        sheet, listed, changes = self.sheet, self.listed, []
        needed = self.text(self.activity.needs_item)
        if listed.uses_up and holding(sheet, needed):
            changes += lose_item(sheet, needed, verb="Used up")
        if listed.item:
            changes += gain_item(sheet.after(changes), self.text(listed.item) or self.activity.name, quantity, charges)
        changes += [Change(Kind.SPELL, spell.key, 1, f"Learnt {spell.name}") for spell in self.learnt]
        name, whole = project_name(self.activity, self.particulars), self.particulars.steps
        done = sheet.tally.get(Kind.PROJECT, name.casefold())
        if (steps := min(listed.steps, whole - done) if whole else listed.steps) > 0:
            of = f" of {whole}" if whole else ""
            changes.append(Change(Kind.PROJECT, name.casefold(), steps, f"{name}: step {done + steps}{of}"))
        return changes

    @property
    def _no_xp(self) -> bool:
        return bool(self.listed.instead_of_xp) and not self.sheet.rulebook.options.by_experience

    def _affordable(self, copper: int) -> int:
        return copper if self.activity.debt else max(copper, -max(0, self.sheet.purse))

    def _phrases(self) -> Iterator[str]:
        book, listed = self.sheet.rulebook, self.listed
        if money := self.amount("money"):
            yield self._with_cost("money", "money") or _signed(money.in_coins(book.money))
        if xp := self.amount("xp"):
            yield self._with_cost("xp", "XP") or f"{_signed(xp)} XP"
        if hit_points := self.amount("hit_points"):
            yield f"{_signed(hit_points)} hp"
            if self.sheet.hit_points + hit_points.least <= book.numbers["dead_at"]:
                yield "which could be fatal"
        if listed.score:
            change, days = _signed(self.amount("score_change")), _days(self.amount("score_days"))
            yield f"{book.ruleset.attributes[listed.score]} {change} for {days}"
        if days_lost := self.amount("days_lost"):
            yield f"{_days(days_lost)} lost"
        if listed.uses_up:
            yield f"uses up {self._named(self.activity.needs_item)}"
        if listed.item:
            count = f" × {self.amount('quantity')}" if listed.quantity else ""
            charges = f" ({self.amount('charges')} charges)" if listed.charges else ""
            yield f"{self._named(listed.item)}{count}{charges}"
        if listed.retainer:
            yield f"{self._named(listed.retainer)} as a retainer"
        yield from (f"learns {spell.name}" for spell in self.learnt)
        if listed.steps:
            yield counted(listed.steps, "step")
        if listed.table:
            yield f"{counted(listed.draws, 'draw')} on {book.random_tables[listed.table].name}"
        if self.questions:
            yield "the referee has a say"

    def _named(self, written: str) -> str:
        """Until the order names its subject, that is left open."""
        named = self.particulars.name or self.particulars.spells
        return filled_in(written, self.sheet.rulebook, self.particulars if named else Particulars(name="…"))

    def _with_cost(self, name: str, noun: str) -> str:
        """An amount that goes by a cost which is yet to be rolled cannot be given in figures."""
        written = getattr(self.listed, name).strip().casefold()
        if "cost" not in written or not parse_sum(self.activity.cost, self.sheet.rulebook.money, self.words).rolled:
            return ""
        return f"{noun} equal to the cost" if written == "cost" else f"{noun}: {written}"


def project_name(activity: Activity, particulars: Particulars) -> str:
    return particulars.name or activity.name


def _signed(amount: object) -> str:
    text = str(amount).replace("-", "−")
    return text if text.lstrip("(").startswith("−") else f"+{text}"


def _days(amount: Amount) -> str:
    return f"{amount} days" if amount.rolled else counted(amount.least, "day")
