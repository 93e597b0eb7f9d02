"""The odds of an activity, while a referee is still typing it."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.access import Seat
from characters.forms.house_rules.entries import EntryForm
from characters.models import Character
from characters.queries.sheets import visible_characters
from characters.views.rolling import problems
from rules.basics.errors import RuleError
from rules.book.house import RulesInForce
from rules.book.layers import HOUSE, new_key
from rules.book.rulebook import build_rulebook
from rules.character.facts import Change, Kind, Tally
from rules.character.sheet import Sheet
from rules.downtime.activities import Undertaking

AVERAGE_SCORE, AVERAGE_HIT_POINTS = 10, 20  # so many hit points that no mishap is called fatal
UNNAMED = "This activity"


def odds_for_field(seat: Seat) -> forms.Field:
    party = visible_characters(seat).filter(status=Character.Status.ACTIVE).only("name", "totals")
    return forms.ModelChoiceField(party, label="The odds for", empty_label="Someone average", required=False)


def show_odds(request: HttpRequest, seat: Seat, rules: RulesInForce, form: EntryForm) -> HttpResponse:
    form.fields["name"].required = False
    if not form.is_valid():
        return render(request, "house_rules/odds.html", {"problems": problems(form)})
    form.cleaned_data["name"] = form.cleaned_data["name"] or UNNAMED
    entry = form.entry()
    entry["key"] = entry["key"] or new_key(entry["name"], form.kind.entries(rules), HOUSE)
    try:
        book = build_rulebook(rules.key, seat.campaign.options, rules.lists, (), form.kind.with_entry(rules, entry))
    except RuleError as error:
        return render(request, "house_rules/odds.html", {"problems": [form.in_its_words(str(error))]})
    average = [Change(Kind.SCORE, key, AVERAGE_SCORE) for key in book.ruleset.attributes]
    tally = Tally().plus([*average, Change(Kind.HIT_POINTS, "", AVERAGE_HIT_POINTS)])
    if character := form.cleaned_data["odds_for"]:
        tally = Tally(character.totals)
    attempt = Undertaking(Sheet(book, tally, seat.campaign.day), book.activities[entry["key"]])
    return render(request, "house_rules/odds.html", {"attempt": attempt})
