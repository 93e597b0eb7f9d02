"""The party's fund and stash, and the beasts, vehicles and houses that hold things."""

from itertools import groupby
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from campaigns.access import Seat, member_seat
from campaigns.fields import MoneyField
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import id_in
from characters.access import may_play, may_take_from, own_holder
from characters.forms.trade import EntryForm, HolderForm, people
from characters.models import Character, Fact, Item
from characters.queries import history
from characters.queries.gear import as_gear, gear_by_character
from characters.queries.holders import belongings, is_there, party_holder, visible_holders
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from characters.services import trade
from characters.views.sheet_rows import gear_line
from rules.basics.words import listed
from rules.character.facts import Kind
from rules.character.items import counted


def treasury(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    kept = belongings(seat)
    gear = gear_by_character(each.pk for each in kept)

    def contents(holder: Character) -> str:
        return listed([counted(each.name, each.quantity) for each in gear[holder.pk] if each.quantity])

    others = [(each, sheet_of(seat.campaign, each).purse, contents(each)) for each in kept]
    return _page(request, seat, party_holder(seat.campaign), {"title": "The party’s fund and stash", "others": others})


def holder(request: HttpRequest, campaign_id: int, holder_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found = get_object_or_404(visible_holders(seat), pk=holder_id)
    return _page(request, seat, found, {"title": found.name})


def _page(request: HttpRequest, seat: Seat, holder: Character, more: dict[str, Any]) -> HttpResponse:
    book, purse = rulebook_of(seat.campaign), sheet_of(seat.campaign, holder).purse
    told = Fact.objects.filter(seat.may_see(), character=holder.pk).exclude(Q(note="") | Q(kind=Kind.MODIFIER))
    page = history.page_of(told, id_in(request.GET, "before"))
    coins = [fact for fact in page.rows if fact.kind == Kind.COIN]
    # A gap between two balances would tell a player of a secret entry.
    after = history.balances(holder, purse, coins) if seat.is_referee else {}
    acts = (list(facts)[::-1] for _, facts in groupby(page.rows, lambda fact: (fact.revision, fact.voided, fact.deal)))
    lines = Item.objects.filter(character=holder.pk, quantity__gt=0).order_by("pk")
    context = {
        "section": "party",
        "holder": holder,
        "there": is_there(holder),
        "purse": purse,
        "items": [(line, gear_line(book, as_gear(line)._replace(in_use=False))) for line in lines],
        "acts": [(act, [after[fact.pk] for fact in act if fact.pk in after][-1:]) for act in acts],
        "older": page.older,
        "takes": may_take_from(seat, holder),
        "givers": [] if seat.is_referee else [each for each in people(seat) if may_play(seat, each)],
    }
    return render(request, "money/holder.html", context | more)


def new_holder(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)

    def save(data: dict[str, Any]) -> HttpResponse:
        data["copper"] = data["copper"] or 0
        made = trade.add_holder(seat=seat, **data)
        return changed(request, reverse("treasury", args=[campaign_id]), f"{made} can now be given things to hold.")

    context = {"intro": "What it holds is off everybody's load."}
    form = HolderForm(posted(request), seat)
    return form_page(request, form, save, title="A beast, vehicle or house", submit="Add it", context=context)


def enter(request: HttpRequest, campaign_id: int, which: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found = own_holder(seat, which)
    form = EntryForm(posted(request), seat, found)

    def save(data: dict[str, Any]) -> HttpResponse:
        copper = (data["copper"] or 0) * (1 if data["way"] == "award" else -1)
        trade.enter_for_holder(seat=seat, which=which, copper=copper, items=form.quantities(), reason=data["reason"])
        return changed(request, found.get_absolute_url(), "That is in the ledger.")

    context = {"heading": "Used up or lost"}
    return form_page(
        request, form, save, title=found.name, submit="Enter it", template="money/lots.html", context=context
    )


def part_with(request: HttpRequest, campaign_id: int, which: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    found, form = own_holder(seat, which), forms.Form(posted(request))
    if seat.is_referee:
        money = rulebook_of(seat.campaign).money
        form.fields["copper"] = MoneyField(money, label="Sold for", required=False, help_text="Blank if it is lost.")

    def save(data: dict[str, Any]) -> HttpResponse:
        trade.part_with_holder(seat=seat, holder_id=which, copper=data.get("copper") or 0)
        return go_to(request, found.get_absolute_url(), f"{found} is gone.")

    return form_page(request, form, save, title=f"Part with {found}", submit="Part with it")
