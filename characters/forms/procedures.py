"""Forms for the skills that have a procedure of their own."""

from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

from django import forms

from campaigns.fields import MoneyField
from characters.forms.rolls import (
    AttackForm,
    BookForm,
    DamageForm,
    GrappleForm,
    HobbyForm,
    InitiativeForm,
    Modifier,
    Pick,
    RollForm,
    SaveForm,
    SkillForm,
    difficulty,
    difficulty_fields,
    figure_field,
)
from characters.models import Character
from characters.queries.history import failed_markets
from characters.queries.sheets import sheet_of, visible_characters
from rules.book.rulebook import Rulebook
from rules.character import procedures
from rules.character.checks import Check, Observer, plain_save, save_check, skill_check
from rules.character.facts import Change
from rules.character.health import stabilise
from rules.character.sheet import Sheet
from rules.character.trials import Trial


class ProcedureForm(RollForm):
    skill: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ()  # the saves and attributes that it reads

    @classmethod
    def offered(cls, rulebook: Rulebook) -> bool:
        return cls.skill in rulebook.procedures and all(key in rulebook.figure_names for key in cls.needs)

    def check(self, sheet: Sheet) -> Check:
        return skill_check(sheet, self.skill, **difficulty(self.cleaned_data))

    @cached_property
    def others(self) -> dict[str, Character]:
        return {str(other.pk): other for other in visible_characters(self.seat).only("name", "totals")}

    def other_fields(self, role: str, save: str) -> dict[str, forms.Field]:
        """Whoever makes a save in answer: someone with a sheet, or a bare number."""
        named = [(key, other.name) for key, other in self.others.items()]
        label = f"Or their {self.rulebook.ruleset.saves[save]} save"
        return {
            "other": Pick(role, [("", "Has no sheet"), *named]),
            "number": figure_field(label, initial=self.rulebook.numbers["save_base"] + 1),
        }

    def other_save(self, role: str, save: str) -> Check:
        if other := self.others.get(self.cleaned_data["other"]):
            return save_check(sheet_of(self.seat.campaign, other), save)
        return plain_save(f"{role}'s {self.rulebook.ruleset.saves[save]}", self.cleaned_data["number"])


class StealthForm(ProcedureForm):
    title, skill = "Sneak past", "stealth"
    needs = ("wits",)

    def own_fields(self) -> dict[str, forms.Field]:
        amid = [("", "None"), ("-2", "Some (−2)"), ("-3", "Much (−3)"), ("-4", "Uproar (−4)")]
        return {
            "vigilant": Pick("The observer is", [("", "Unwary"), ("yes", "Vigilant")]),
            "far": Pick("Distance", [("", "Within three yards"), ("yes", "Further (−2)")]),
            "distraction": Pick("Distraction", [*amid, ("total", "Rules out noticing")]),
            **self.other_fields("Observer", "wits"),
            **difficulty_fields(self.rulebook, self.skill),
        }

    def trial(self, sheet: Sheet) -> Trial:
        chosen, observer = self.cleaned_data, None
        if chosen["distraction"] != "total":
            wits = self.other_save("Observer", "wits")
            observer = Observer(wits, bool(chosen["vigilant"]), bool(chosen["far"]), int(chosen["distraction"] or 0))
        return procedures.stealth_trial(self.check(sheet), observer)


class DeceptionForm(ProcedureForm):
    title, skill = "Deceive", "deception"
    needs = ("wits",)

    def own_fields(self) -> dict[str, forms.Field]:
        inspections = [("casual", "Casual"), ("save", "Close: gets a Wits save"), ("close", "Close: sees through it")]
        return {
            "forgery": Pick("By", [("", "Disguise or pretence"), ("yes", "Forgery")]),
            "inspection": Pick("Inspection", inspections),
            **self.other_fields("Observer", "wits"),
            **difficulty_fields(self.rulebook, self.skill),
            "literate": forms.BooleanField(label="Can read and write, as forgery needs", required=False),
        }

    def trial(self, sheet: Sheet) -> Trial:
        chosen, wits = self.cleaned_data, self.other_save("Observer", "wits")
        return procedures.deception_trial(
            self.check(sheet), chosen["inspection"], wits, forgery=bool(chosen["forgery"]), literate=chosen["literate"]
        )


class BargainForm(ProcedureForm):
    title, skill = "Bargain", "business"
    # A failure closes the market to the player, so it could not stay a secret.
    may_be_secret = False

    def own_fields(self) -> dict[str, forms.Field]:
        return {
            "market": forms.CharField(max_length=60, initial="the town market"),
            "price": MoneyField(self.rulebook.money, label="Asking price", required=False),
            **difficulty_fields(self.rulebook, self.skill),
        }

    def trial(self, sheet: Sheet) -> Trial:
        chosen, failed = self.cleaned_data, failed_markets(self.seat.campaign, self.character)
        money = sheet.rulebook.money
        return procedures.bargain_trial(self.check(sheet), chosen["market"], chosen["price"], failed, money)


class CommandForm(ProcedureForm):
    title, skill = "Command troops", "command"

    def own_fields(self) -> dict[str, forms.Field]:
        troops = forms.IntegerField(min_value=1, max_value=10**9, initial=procedures.troops_led(self.sheet))
        return {"troops": troops, **difficulty_fields(self.rulebook, self.skill)}

    def trial(self, sheet: Sheet) -> Trial:
        return procedures.command_trial(sheet, self.check(sheet), self.cleaned_data["troops"])


class LoyaltyForm(ProcedureForm):
    title, skill = "Hiring and loyalty", "leadership"
    needs = ("charisma",)
    purposes: ClassVar[list[tuple[str, str]]] = [("loyalty", "A follower's loyalty"), ("hiring", "Hiring")]

    def own_fields(self) -> dict[str, forms.Field]:
        morale = forms.IntegerField(label="Their morale", min_value=2, max_value=12, initial=7)
        return {"purpose": Pick("For", self.purposes), "morale": morale, "modifier": Modifier()}

    def trial(self, sheet: Sheet) -> Trial:
        chosen = self.cleaned_data
        return procedures.loyalty_trial(sheet, chosen["purpose"], chosen["morale"], chosen["modifier"])


class AnimalForm(LoyaltyForm):
    title, skill = "Animal loyalty", "animal_handling"
    purposes = [("animal", "A war animal's loyalty")]


class FirstAidForm(ProcedureForm):
    title, skill = "Give first aid", "first_aid"
    needs = ("fortitude",)

    def own_fields(self) -> dict[str, forms.Field]:
        purposes = [("", "Stabilise the critical"), ("save", "Treat poison or disease")]
        return {
            "purpose": Pick("To", purposes),
            **self.other_fields("Patient", "fortitude"),
            **difficulty_fields(self.rulebook, self.skill),
        }

    def trial(self, sheet: Sheet) -> Trial:
        if self.cleaned_data["purpose"]:
            return procedures.first_aid_trial(self.check(sheet), self.other_save("Patient", "fortitude"))
        if patient := self.others.get(self.cleaned_data["other"]):
            procedures.require_critical(sheet_of(self.seat.campaign, patient), patient.name)
        return procedures.first_aid_trial(self.check(sheet), None)

    @property
    def gives(self) -> Callable[[Sheet], list[Change]] | None:
        return None if self.cleaned_data["purpose"] else stabilise


PROCEDURES: dict[str, type[ProcedureForm]] = {
    "sneak": StealthForm,
    "deceive": DeceptionForm,
    "bargain": BargainForm,
    "first-aid": FirstAidForm,
    "command": CommandForm,
    "loyalty": LoyaltyForm,
    "animal": AnimalForm,
}

ROLLS: dict[str, type[RollForm]] = {
    "save": SaveForm,
    "skill": SkillForm,
    "hobby": HobbyForm,
    "book": BookForm,
    "attack": AttackForm,
    "damage": DamageForm,
    "initiative": InitiativeForm,
    "grapple": GrappleForm,
    **PROCEDURES,
}
