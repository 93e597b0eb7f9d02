"""The shop, selling, and giving."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, posted
from characters.access import own_holder, played_character, visible_holder
from characters.forms.trade import GiveForm, SellForm, ShopForm
from characters.models import Character
from characters.queries.gear import as_gear, gear_of
from characters.queries.holders import bargain_struck
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import lasting_sheet, sheet_of
from characters.services import trade
from characters.views.rolling import problems
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.book.entries import Equipment
from rules.character.checks import skill_check
from rules.character.gear import Gear, armour_figures, gear_warnings, load_of
from rules.character.items import counted
from rules.character.purse import payment
from rules.character.sheet import Sheet
from rules.character.trade import bill_for, check_market, kit_basket, markets_of, price_of, sale_price, with_more

SHELVES = {
    "gear": "Gear",
    "melee": "Weapons",
    "missile": "Weapons",
    "armour": "Armour",
    "shield": "Armour",
    "beast": "Transport",
    "vehicle": "Transport",
}
USUAL = "The usual"


class Row(NamedTuple):
    listed: Equipment
    price: int | None
    field: forms.BoundField


def shop(request: HttpRequest, campaign_id: int, character_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    sheet, gear = sheet_of(seat.campaign, character), gear_of(character)
    markets = markets_of(sheet.rulebook, referee=seat.is_referee)
    if not markets:
        raise RuleError("The referee has closed the shop.")
    market = request.POST["market"] if request.POST.get("market") in markets else markets[0]
    form = ShopForm(posted(request), seat, sheet.rulebook, kit_basket(sheet, market) if "kit" in request.GET else {})
    if "bargain" in request.POST:
        trade.bargain(seat=seat, character_id=character_id, market=market, dice=RandomDice())
    struck = bargain_struck(seat.campaign, character, market)
    if request.POST.get("preview") == "1":
        return render(request, "money/basket.html", _basket(form, sheet, gear, market, struck or 0))
    title = f"{character} goes shopping"
    context = {"title": title, "form": form, "shelves": partial(_shelves, form, sheet, gear, market), "struck": struck}
    context |= {
        "character": character,
        "shown_wares": (lasting_sheet(character, sheet), gear, market, form.initial, request.POST.urlencode()),
    }
    if "business" in sheet.rulebook.procedures:
        context["haggling"] = skill_check(sheet, "business")
    if "bargain" in request.POST or "preview" in request.POST:
        return render(request, "money/shop.html", context)

    def save(data: dict[str, Any]) -> HttpResponse:
        bill = trade.buy(seat=seat, character_id=character_id, basket=form.basket(), market=data["market"])
        told = f"Bought {bill.in_words} for {sheet.rulebook.money.show(bill.total)}."
        return changed(request, character.get_absolute_url(), told)

    return form_page(request, form, save, title=title, template="money/shop.html", context=context)


def _shelves(form: ShopForm, sheet: Sheet, gear: Sequence[Gear], market: str) -> dict[str, list[Row]]:
    """First what is soon used up or is in the basket already, so that it needs no search."""
    book = sheet.rulebook
    names = (*book.ruleset.kit, *(each.name for each in gear if each.quantity != 1))
    usual = {each for name in names if (each := book.equipment_named(name)) and each.kind == "gear"}
    shelves: dict[str, list[Row]] = {name: [] for name in (USUAL, *SHELVES.values())}
    for each in sorted(form.wares, key=lambda each: each.name.casefold()):
        row = Row(each, price_of(book, each, market), form[f"buy.{each.key}"])
        if row.price is not None or row.field.value():
            shelves[USUAL if each in usual or row.field.value() else SHELVES[each.kind]].append(row)
    return {name: rows for name, rows in shelves.items() if rows}


def _basket(form: ShopForm, sheet: Sheet, gear: Sequence[Gear], market: str, percent_off: int) -> dict[str, Any]:
    if not form.is_valid():
        return {"problems": problems(form)}
    try:
        bill = bill_for(sheet.rulebook, form.basket(), market, percent_off)
    except RuleError as error:
        return {"problems": [str(error)]}
    after, laden = sheet.after([payment(bill.total)]), with_more(gear, bill.gear)
    armour = (armour_figures(sheet, each)["armour_class"].value for each in (gear, laden))
    return {
        "bill": bill,
        "purse": after.purse,
        "short": -after.purse if bill.total and after.purse < 0 else 0,
        "load": load_of(after, laden),
        "was": load_of(sheet, gear).movement.band,
        "armour": [sheet.rulebook.shown_armour_class(each) for each in armour],
        "problems": list(gear_warnings(sheet, bill.gear)),
    }


def give(request: HttpRequest, campaign_id: int, which: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    giver = own_holder(seat, which)
    form = GiveForm(posted(request), seat, giver, request.GET)

    def save(data: dict[str, Any]) -> HttpResponse:
        trade.give(
            seat=seat,
            giver=which,
            taker=data["taker"],
            copper=data["copper"] or 0,
            items=form.quantities(),
            holders=data.get("holders", ()),
            reason=data["reason"],
            secrecy=int(data["secrecy"]),
        )
        return changed(request, giver.get_absolute_url(), f"{visible_holder(seat, data['taker'])} has it now.")

    title = f"{giver} gives"
    return form_page(request, form, save, title=title, submit="Give it", template="money/lots.html")


def sell(request: HttpRequest, campaign_id: int, which: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    seller, book = own_holder(seat, which), rulebook_of(seat.campaign)
    check_market(book, next(iter(markets_of(book, referee=seat.is_referee)), ""), referee=seat.is_referee)
    form = SellForm(posted(request), seat, seller, request.GET)
    if "preview" in request.POST:
        return render(request, "money/proceeds.html", _proceeds(seat, seller, form))

    def save(data: dict[str, Any]) -> HttpResponse:
        sold = {"items": form.quantities(), "market": data["market"], "copper": data.get("copper")}
        copper = trade.sell(seat=seat, seller=which, **sold)
        return changed(request, seller.get_absolute_url(), f"Sold for {book.money.show(copper)}.")

    context = {"intro": "Used gear fetches half of its price, and a valuable its worth.", "previewed": True}
    title = f"{seller} sells"
    return form_page(request, form, save, title=title, submit="Sell it", template="money/lots.html", context=context)


def _proceeds(seat: Seat, seller: Character, form: SellForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"problems": problems(form)}
    book, wanted = rulebook_of(seat.campaign), form.quantities()
    lots = [as_gear(line)._replace(quantity=wanted[line.pk]) for line in form.lines if line.pk in wanted]
    prices = [(counted(each.name, each.quantity), sale_price(book, each, form.cleaned_data["market"])) for each in lots]
    total = form.cleaned_data.get("copper")
    total = sum(price or 0 for _, price in prices) if total is None else total
    return {"prices": prices, "total": total, "purse": sheet_of(seat.campaign, seller).purse + total}


@require_POST
def identify(request: HttpRequest, campaign_id: int, which: str, item_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    told = trade.identify(seat=seat, which=which, item_id=item_id)
    return changed(request, visible_holder(seat, which).get_absolute_url(), f"{told}.")
