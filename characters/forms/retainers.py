"""Hiring, a retainer's terms, and quick NPCs."""

from fractions import Fraction
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import MoneyField, VersionField, validated
from characters.access import may_play
from characters.forms.rolls import Modifier, Pick
from characters.forms.trade import people
from characters.models.retainers import Period
from characters.queries.retainers import Service, visible_retainers
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from characters.services.hiring import Proposal
from rules.basics.dice import Throw, read_table_throw
from rules.book.hiring import MAX_SHARE
from rules.book.rulebook import Rulebook
from rules.character.facts import MAX_LEVEL
from rules.character.retainers import Bid, Pay, check_dice, job_named, usual_pay


def _pay_fields(book: Rulebook, blank: str) -> dict[str, forms.Field]:
    fields = {
        "wage": MoneyField(book.money, required=False, help_text=""),
        "period": Pick("Paid", Period.choices),
        "share": forms.DecimalField(
            label="Share of treasure", min_value=0, max_value=MAX_SHARE, decimal_places=2, required=False
        ),
    }
    for name in ("wage", "share"):
        fields[name].widget.attrs["placeholder"] = blank
    return fields


def _table_dice() -> forms.Field:
    return forms.CharField(label="Table dice", max_length=100, required=False, help_text="Blank to roll them here.")


class HireForm(forms.Form):
    def __init__(self, data: Any, seat: Seat, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.seat, self.book, living = seat, rulebook_of(seat.campaign), people(seat)
        alive = {each.pk for each in living}
        serving = visible_retainers(seat).filter(serving=True).values_list("character", "employer")
        bound = {pk for pk, employer in serving if employer in alive}
        self.employers = {each.pk: each for each in living if may_play(seat, each) and each.pk not in bound}
        employers = [(each.pk, each.name) for each in sorted(self.employers.values(), key=lambda each: each.npc)]
        free = [(each.pk, each.name) for each in living if each.npc and each.pk not in bound]
        jobs = [
            (job.name, f"{job.name}: {usual_pay(job).in_words(self.book.money)}")
            for job in self.book.ruleset.hiring.jobs
        ]
        self.fields = {
            "employer": forms.TypedChoiceField(choices=employers, coerce=int),
            "candidate": forms.TypedChoiceField(
                label="Hires", choices=[("", "A stranger"), *free], coerce=int, empty_value=None, required=False
            ),
            "name": forms.CharField(label="The stranger’s name", max_length=100, required=False),
            "job": Pick("As", jobs),
            **_pay_fields(self.book, "The usual"),
        }
        self.fields["name"].widget.attrs["placeholder"] = "At random"
        if seat.is_referee:
            self.fields |= {"bonus": Modifier(label="Your bonus"), "table_dice": _table_dice()}

    def proposal(self) -> Proposal:
        given = self.cleaned_data
        pay = usual_pay(job_named(self.book, given["job"]), given["period"])
        if given["wage"] is not None:
            pay = pay._replace(copper=given["wage"], period=given["period"])
        if given["share"] is not None:
            pay = pay._replace(share=Fraction(given["share"]))
        return Proposal(given["employer"], given["job"], pay, given["candidate"], given["name"])

    def bid(self) -> Bid:
        proposal = self.proposal()
        employer = sheet_of(self.seat.campaign, self.employers[proposal.employer_id])
        return Bid(employer, job_named(self.book, proposal.job), proposal.pay, self.cleaned_data.get("bonus") or 0)

    def clean(self) -> None:
        if not self.errors and (typed := self.cleaned_data.get("table_dice")):
            self.cleaned_data["typed"] = validated(lambda: read_table_throw(typed, self.bid().dice))


class TermsForm(forms.Form):
    version = VersionField()

    def __init__(self, data: Any, book: Rulebook, service: Service) -> None:
        retainer, pay = service.retainer, service.pay
        initial = {"wage": pay.copper or None, "period": pay.period, "share": retainer.character.share.normalize()}
        super().__init__(data, initial=initial | {"loyalty": retainer.loyalty, "version": retainer.version})
        self.fields |= _pay_fields(book, "None")
        self.fields["loyalty"] = forms.IntegerField(min_value=0, max_value=100, help_text="Players never see it.")

    def pay(self) -> Pay:
        given = self.cleaned_data
        return Pay(given["wage"] or 0, given["period"], Fraction(given["share"] or 0))


class LoyaltyCheckForm(forms.Form):
    modifier = Modifier()
    table_dice = _table_dice()

    def __init__(self, data: Any, book: Rulebook) -> None:
        super().__init__(data)
        self.book = book

    def clean_table_dice(self) -> Throw | None:
        typed = self.cleaned_data["table_dice"]
        return validated(lambda: read_table_throw(typed, check_dice(self.book))) if typed else None


class QuickNpcForm(forms.Form):
    level = forms.IntegerField(min_value=0, max_value=MAX_LEVEL, initial=1, required=False)
    ability = forms.CharField(max_length=100, required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, book: Rulebook) -> None:
        super().__init__(data)
        self.fields["path"] = Pick("Class", [("", "Any"), *((path.key, path.name) for path in book.offered_paths)])
        self.order_fields(["path"])

    def clean_level(self) -> int:
        return int(self.cleaned_data["level"] or 0)
