"""An expedition's loot and foes, and its homecoming."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from django import forms

from bestiary.queries.listings import visible_listings
from campaigns.access import Seat
from campaigns.fields import MoneyField, VersionField, set_choices, validated
from characters.forms.gear import TrueNatureField
from characters.forms.sheet import SuggestingInput
from characters.models import Character
from characters.queries.holders import PARTY
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import with_sheets
from rules.book.rulebook import Rulebook
from rules.character.health import LOWEST_HIT_POINTS
from rules.character.items import MAX_QUANTITY
from rules.character.sheet import Sheet
from rules.character.trade import sale_price
from rules.downtime.homecoming import Homecoming, Returner
from rules.downtime.plans import MAX_TURN_DAYS
from rules.monsters.experience import MOST_SPECIALS, read_strength, strength_of
from training.forms.choices import Choices, DayNumber, field_goal_choices, living
from training.models import Absence, Expedition, Foe, Loot
from training.queries.expeditions import foes_of, gear_in, loot_name, loot_of
from training.queries.homecomings import SELL, Spoils, usual_fate

MOST_BEATEN = 10_000


class LootForm(forms.Form):
    name = forms.CharField(label="Coin, or a thing", max_length=200)
    quantity = forms.IntegerField(label="How many", min_value=1, max_value=MAX_QUANTITY, required=False)

    def __init__(self, data: Any, book: Rulebook, loot: Loot | None) -> None:
        initial = forms.model_to_dict(loot, ["name"] if loot.is_coin else None) if loot else {}
        super().__init__(data, initial=initial)
        self.fields["name"].widget.attrs |= {"autofocus": True, "placeholder": f"like {book.money.example}, or Ruby"}
        self.fields["worth"] = MoneyField(book.money, label="Worth of one", required=False, help_text="Of a valuable.")
        self.fields["true_nature"] = TrueNatureField(book)
        self.fields["magic"] = forms.BooleanField(label="It is magic, and gives no XP", required=False)


class FoeForm(forms.Form):
    name = forms.CharField(max_length=100)
    beaten = forms.IntegerField(label="How many", min_value=1, max_value=MOST_BEATEN, initial=1)
    hit_dice = forms.CharField(
        label="Hit Dice",
        max_length=20,
        required=False,
        help_text="Like 2 or 3+1, with a * for each special ability. Blank to go by the bestiary.",
    )

    def __init__(self, data: Any, seat: Seat) -> None:
        super().__init__(data)
        self.listings = visible_listings(seat)
        names = list(self.listings.values_list("name", flat=True)[:1000])
        self.fields["name"].widget = SuggestingInput(names, {"autofocus": True, "maxlength": 100})

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        if written := given.pop("hit_dice"):
            given["strength"] = validated(lambda: read_strength(written))
        elif (listing := self.listings.filter(name__iexact=given["name"]).first()) and not listing.monster.generic:
            given["strength"] = strength_of(listing.monster)
        else:
            self.add_error("hit_dice", "The bestiary has no fixed Hit Dice for that name, so give them here.")


class ReturnerForm(forms.Form):
    went = forms.BooleanField(required=False)
    share = forms.DecimalField(min_value=0, max_value=99, decimal_places=2, required=False)
    hit_points = forms.IntegerField(label="Hit points on return", min_value=LOWEST_HIT_POINTS, required=False)
    field_goal = forms.ChoiceField(label="Field training", required=False)
    field_dice = forms.CharField(label="Its table dice", max_length=100, required=False)
    died = forms.BooleanField(required=False)
    heir = forms.ChoiceField(label="Leaves their things to", required=False)

    def __init__(self, character: Character, sheet: Sheet, booked: Absence | None, heirs: Choices, data: Any) -> None:
        initial = {"went": bool(booked), "share": character.share.normalize()}
        if booked:
            initial |= booked.outcome | {"heir": booked.heir and booked.heir.ref}
        initial["died"] = initial.get("died") or sheet.condition == "dead"
        super().__init__(data, prefix=str(character.pk), initial=initial)
        self.character, self.sheet = character, sheet
        self.fields["went"].widget.attrs["value"] = character.pk
        self.fields["hit_points"].widget.attrs["placeholder"] = f"{sheet.hit_points} of {sheet.max_hit_points}"
        self.fields["field_dice"].widget.attrs["placeholder"] = "Roll for me"
        set_choices(self, "field_goal", [("", "None"), *field_goal_choices(sheet)])
        set_choices(self, "heir", [("", "Nobody yet"), *(each for each in heirs if each[0] != character.ref)])
        if sheet.rulebook.options.field_experience:
            for name in ("saves_made", "saves_failed"):
                self.fields[name] = forms.MultipleChoiceField(
                    choices=list(sheet.rulebook.ruleset.saves.items()),
                    required=False,
                    widget=forms.CheckboxSelectMultiple,
                )

    def returner(self) -> Returner:
        given = {name: value for name, value in self.cleaned_data.items() if name not in ("went", "share")}
        return Returner(self.character.pk, Fraction(self.cleaned_data["share"] or 0), **given)


class HomecomingForm(forms.Form):
    title = forms.CharField(label="Expedition", max_length=100)
    days = forms.IntegerField(min_value=1, max_value=MAX_TURN_DAYS)
    xp = forms.IntegerField(label="Other XP", required=False, min_value=0, max_value=10**9)
    fund_percent = forms.IntegerField(label="Percent for the fund", required=False, min_value=0, max_value=100)
    treasure_gives_xp = forms.BooleanField(label="Treasure gives XP", required=False)
    move_clock = forms.BooleanField(
        label="Move the clock to their return",
        required=False,
        help_text="If that is still ahead, this rolls what falls due for those who stayed.",
    )
    seen_day = DayNumber()
    first_day = DayNumber()
    version = VersionField(required=False)

    def __init__(self, data: Any, seat: Seat, expedition: Expedition, booked: Sequence[Absence]) -> None:
        campaign, book = seat.campaign, rulebook_of(seat.campaign)
        super().__init__(data, initial=_figures(campaign.day, expedition, booked))
        self.fields["treasure"] = MoneyField(book.money, label="Other coin", required=False)
        self.fields["treasure_gives_xp"].initial = expedition.treasure_gives_xp
        self.order_fields(["title", "days", "treasure"])
        self.main_fields = self.visible_fields()

        went = {each.character_id: each for each in booked}
        everyone = with_sheets(campaign, [each.character for each in booked])
        everyone += [pair for pair in living(seat) if pair[0].pk not in went]
        near = [each for each, sheet in everyone if sheet.condition != "dead" and (each.pk in went or not booked)]
        takers: Choices = [(PARTY, "The party’s stash"), *((each.ref, each.name) for each in near)]
        self.members = [ReturnerForm(each, sheet, went.get(each.pk), takers, data) for each, sheet in everyone]

        self.loot, self.foes = loot_of(seat, expedition), foes_of(campaign, expedition)
        for loot in (loot for loot in self.loot if not loot.is_coin):
            price = sale_price(book, gear_in(book, loot))
            sale = [] if price is None else [(SELL, f"Sold for {book.money.show(price)}")]
            self.fields[f"loot-{loot.pk}"] = forms.ChoiceField(
                label=loot_name(book, loot), choices=[*sale, *takers], initial=usual_fate(loot), required=False
            )
        for foe in self.foes:
            self.fields[f"beaten-{foe.ref}"] = _count(f"{foe} beaten", foe.beaten, MOST_BEATEN)
            self.fields[f"specials-{foe.ref}"] = _count(f"Special abilities of {foe}", foe.specials, MOST_SPECIALS)

    @property
    def went(self) -> list[ReturnerForm]:
        return [member for member in self.members if member["went"].value()]

    def loot_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("loot-")]

    def foe_rows(self) -> Iterator[tuple[Foe, forms.BoundField, forms.BoundField]]:
        return ((foe, self[f"beaten-{foe.ref}"], self[f"specials-{foe.ref}"]) for foe in self.foes)

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(member.is_valid() for member in self.went)])

    def homecoming(self) -> Homecoming:
        given, returners = self.cleaned_data, [member.returner() for member in self.went]
        figures = (given[name] or 0 for name in ("treasure", "xp", "fund_percent"))
        return Homecoming(given["title"], given["first_day"], given["days"], returners, *figures)

    def spoils(self) -> Spoils:
        given = self.cleaned_data
        fates = {loot.pk: given.get(f"loot-{loot.pk}", "") for loot in self.loot}
        sent = (foe.ref for foe in self.foes if f"beaten-{foe.ref}" in self.data)
        beaten = {ref: (given[f"beaten-{ref}"] or 0, given[f"specials-{ref}"] or 0) for ref in sent}
        return Spoils(fates, beaten, given["treasure_gives_xp"])


def _count(label: str, initial: int, most: int) -> forms.Field:
    widget = forms.NumberInput({"class": "short", "aria-label": label})
    return forms.IntegerField(label=label, initial=initial, min_value=0, max_value=most, required=False, widget=widget)


def _figures(today: int, expedition: Expedition, booked: Sequence[Absence]) -> dict[str, Any]:
    figures: dict[str, Any] = {"seen_day": today, "first_day": expedition.first_day, "move_clock": True}
    if expedition.pk:
        ends = [max(today - 1, each.first_day) if each.last_day is None else each.last_day for each in booked]
        days = max(ends, default=expedition.first_day) - expedition.first_day + 1
        figures |= {"title": expedition.title, "days": days, "version": expedition.version}
    kept = {"treasure": expedition.other_coin, "xp": expedition.other_xp, "fund_percent": expedition.fund_percent}
    return figures | {name: value for name, value in kept.items() if value}
