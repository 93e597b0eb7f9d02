from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms

from bestiary.models import Listing
from bestiary.models.listings import MAX_TAGS, split_tags
from bestiary.statblocks.attacks import AVERAGE
from campaigns.fields import NoteField, VersionField, validated
from rules.book.rulebook import Rulebook
from rules.fights.effects import read_rider
from rules.monsters.averages import HIGHEST_HD, LOWEST_HD, QUALITIES, Averages, averages_of
from rules.monsters.in_play import attack_of, defence_of, has_figure, has_hit_class, has_listed_saves, saves_of
from rules.monsters.listing import (
    HIT_CLASS_BY_SIZE,
    MAN_SIZED,
    MAX_ATTACKS,
    MAX_FIGURE,
    MAX_HIT_POINTS,
    MAX_NAME,
    MAX_PHRASE,
    NO_RIDER,
    SAVE_LABELS,
    ListedAttack,
    Monster,
    protection_for,
    quality_nearest,
)

SPARE_ATTACKS = 2
ATTACK_PARTS = ("name", "damage", "range", "rider")
MAX_COVERAGE = MAX_FIGURE - max(HIT_CLASS_BY_SIZE.values())
SCALING = {"initiative": "Initiative", "attack": "Attack (AM)", "power": "Power (PM)"}
# A range of Hit Dice has no single value for these.
COMPACT_ONLY = ("hp", *SCALING)


class WordsField(forms.CharField):
    """One line, with single spaces, as a stat block holds it."""

    def __init__(self, label: str = "", *, max_length: int = MAX_PHRASE, required: bool = False, **kwargs: Any) -> None:
        super().__init__(label=label or None, max_length=max_length, required=required, **kwargs)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class RiderField(WordsField):
    def __init__(self, label: str, book: Rulebook, **kwargs: Any) -> None:
        super().__init__(label, **kwargs)
        self.book = book

    def validate(self, value: str) -> None:
        if value and value.casefold() != NO_RIDER:
            validated(lambda: read_rider(self.book, value))


class TagsField(forms.CharField):
    def __init__(self, label: str | None = None) -> None:
        super().__init__(
            label=label, max_length=MAX_TAGS, required=False, help_text="With commas between: undead, marsh."
        )

    def clean(self, value: Any) -> list[str]:
        return split_tags(super().clean(value))


def hd_field(label: str, *, required: bool = False, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=LOWEST_HD, max_value=HIGHEST_HD, required=required, help_text=help_text
    )


def figure_field(
    label: str, least: int = -MAX_FIGURE, most: int = MAX_FIGURE, help_text: str = ""
) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, help_text=help_text)


class FilterForm(forms.Form):
    q = forms.CharField(label="Name", max_length=MAX_NAME, required=False, widget=forms.SearchInput)
    hd = hd_field("Hit Dice")
    tag = forms.CharField(max_length=MAX_TAGS, required=False)

    def __init__(self, data: Any, tags: list[str]) -> None:
        super().__init__(data)
        self.fields["tag"].widget = forms.Select(choices=[("", "Any"), *((tag, tag) for tag in tags)])

    @property
    def wanted(self) -> dict[str, Any]:
        """What cannot be read is named beside its field, and filters nothing."""
        self.is_valid()
        return self.cleaned_data


class ListingForm(forms.Form):
    """Asks for the figures that the game has. Any that is left blank follows from Hit Dice, size and the saves."""

    version = VersionField(required=False)
    name = WordsField(max_length=MAX_NAME, required=True)
    hd_low = hd_field("Hit Dice", required=True)
    hd_high = hd_field("Up to", help_text="Fill in for a listing that scales.")
    size = forms.TypedChoiceField(choices=[(hc, size) for size, hc in HIT_CLASS_BY_SIZE.items()], coerce=int)
    coverage = figure_field("Coverage", 0, help_text="Leather 2, chain 4, plate 6.")
    morale = figure_field("Morale", 0, 99, "2 to 12.")
    move = WordsField()
    hp = figure_field("Hit points", 1, MAX_HIT_POINTS)
    hp_modifier = figure_field("Extra hit points", help_text="The 1 of 4+1 HD.")
    hc = figure_field("Hit Class")
    ac = figure_field("Armour Class")
    protection = figure_field("Protection", 0)
    shield = WordsField("Shield size")
    reach = WordsField()
    armed = forms.NullBooleanField(
        label="Counts as",
        required=False,
        widget=forms.Select(choices=[("", "not marked"), (True, "armed"), (False, "unarmed")]),
    )
    tags = TagsField()
    notes = NoteField(rows=4, help_text="Markdown. Players read these once you reveal the listing.")

    def __init__(self, data: Any, book: Rulebook, listing: Listing | None = None) -> None:
        self.book, self.averages = book, averages_of(book)
        initial = {"hd_low": 1, "size": MAN_SIZED, "attack_name_0": "Attack"}
        if listing:
            initial = _initial(listing, self.averages) | _initial_in_play(listing.monster, book)
        super().__init__(data, initial=initial)
        self.usual: dict[str, Any] = {}
        for key, label in SCALING.items():
            self.fields[f"{key}_offset"] = figure_field(f"{label}: HD up or down")
            self.fields[key] = figure_field(f"{label}: exactly")
        for key in SAVE_LABELS:
            choices = [(quality, quality) for quality in QUALITIES]
            self.fields[f"{key}_quality"] = forms.ChoiceField(label=key.title(), choices=choices, initial="average")
            self.fields[key] = figure_field(f"{key.title()}: exactly", 0)
        # What the game has no use for is not asked, and stays as it was.
        self.unasked = {name: self[name].initial for name in self._unused_fields()}
        self.fields = {name: field for name, field in self.fields.items() if name not in self.unasked}
        self._add_own_fields()
        given = self.initial if data is None else data
        used = [
            row + 1
            for row in range(MAX_ATTACKS)
            if given.get(f"attack_name_{row}") or given.get(f"attack_damage_{row}")
        ]
        self.attack_count = min(MAX_ATTACKS, max(used, default=0) + SPARE_ATTACKS)
        for row in range(self.attack_count):
            for part in ("name", "damage", "range"):
                self.fields[f"attack_{part}_{row}"] = WordsField(f"Attack {row + 1}: {part}")
            self.fields[f"attack_rider_{row}"] = RiderField(f"Attack {row + 1}: rider", book)

    def _unused_fields(self) -> Iterator[str]:
        if not has_hit_class(self.book):
            yield from ("coverage", "hc", "ac", "protection")
        for key in SCALING:
            if not has_figure(self.book, key) or (key == "attack" and self.book.ruleset.monsters):
                yield from (key, f"{key}_offset")
        if not has_listed_saves(self.book):
            for key in SAVE_LABELS:
                yield from (key, f"{key}_quality")

    def _add_own_fields(self) -> None:
        """Those of a game with one AC, a table of monsters' attacks, or other saves."""
        book, bare = self.book, self.book.ruleset.numbers.hit_class
        if not has_hit_class(book):
            unarmoured, best = book.shown_armour_class(bare), book.shown_armour_class(bare + MAX_COVERAGE)
            label = "Descending AC" if book.descends else "Armour Class"
            self.fields["armour_class"] = figure_field(
                label, min(unarmoured, best), max(unarmoured, best), f"Unarmoured is {unarmoured}."
            )
        if book.ruleset.monsters:
            self.fields["own_attack"] = figure_field("THAC0" if book.descends else "Attack bonus")
        elif not has_figure(book, "power") and "attack" in self.fields:
            self.fields["attack_offset"].label = "Attack bonus: HD up or down"
            self.fields["attack"].label = "Attack bonus: exactly"
        if not has_listed_saves(book):
            self.fields |= {f"save_{key}": figure_field(name, 0) for key, name in book.ruleset.saves.items()}

    def _asked(self, *names: str) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]

    def main_fields(self) -> list[forms.BoundField]:
        return self._asked("hd_low", "hd_high", "size", "coverage", "armour_class", "morale", "move")

    def figure_fields(self) -> list[forms.BoundField]:
        return self._asked("hp", "hp_modifier", "hc", "ac", "protection", "own_attack")

    def attack_rows(self) -> Iterator[list[forms.BoundField]]:
        for row in range(self.attack_count):
            yield [self[f"attack_{part}_{row}"] for part in ATTACK_PARTS]

    def scaling_rows(self) -> list[list[forms.BoundField]]:
        return [self._asked(f"{key}_offset", key) for key in SCALING if key in self.fields]

    def save_rows(self) -> list[list[forms.BoundField]]:
        return [self._asked(f"{key}_quality", key, f"save_{key}") for key in self.book.ruleset.saves]

    def draft(self) -> Monster | None:
        """The monster as far as the form goes, even before it has a name."""
        self.is_valid()
        return self.cleaned_data.get("monster")

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("hd_high") is not None:
            for key in (*COMPACT_ONLY, "own_attack"):
                if given.get(key) is not None:
                    self.add_error(key, "In a listing that scales, this follows the Hit Dice. Leave it blank.")
        attacks = tuple(attack for row in range(self.attack_count) if (attack := self._attack(row)))
        if self.errors.keys() <= {"name"}:
            given["monster"] = validated(lambda: self._with_overrides(self._monster(self.unasked | given, attacks)))
        return given

    def _attack(self, row: int) -> ListedAttack | None:
        name, damage, *rest = (self.cleaned_data.get(f"attack_{part}_{row}", "") for part in ATTACK_PARTS)
        if not (name or damage):
            return None
        try:
            attack = validated(lambda: ListedAttack(name or "Attack", damage.replace("−", "-") or AVERAGE, *rest))
            if attack.damage[0] in "+-0123456789" and attack.offset is None and attack.dice is None:
                raise forms.ValidationError(f"“{damage}” is not damage. Write it like 2d6+1, or +1 for one HD better.")
        except forms.ValidationError as error:
            self.add_error(f"attack_damage_{row}", error)
            return None
        return attack

    def _monster(self, given: dict[str, Any], attacks: tuple[ListedAttack, ...]) -> Monster:
        def exact(key: str, usual: int) -> int:
            if key in self.fields:
                self.usual[key] = usual
            return usual if given[key] is None else int(given[key])

        hd, compact = given["hd_low"], given["hd_high"] is None
        hc = exact("hc", given["size"])
        ac = exact("ac", hc + self._coverage(given))
        typed = {key: given[key] for key in ("morale", "move", "shield", "reach", "armed", "notes")}
        typed |= {key: given[f"{key}_offset"] or 0 for key in SCALING}
        monster = Monster(
            name=given.get("name", "Unnamed"),
            hd_low=hd,
            hd_high=hd if compact else given["hd_high"],
            hp_modifier=given["hp_modifier"] or 0,
            hc=hc,
            ac=ac,
            protection=exact("protection", protection_for(ac - hc)),
            saves={key: given[f"{key}_quality"] for key in SAVE_LABELS},
            attacks=attacks,
            **typed,
        )
        if compact:
            monster = monster.at(hd, self.averages)
            final: dict[str, Any] = {key: exact(key, getattr(monster, key)) for key in COMPACT_ONLY}
            return replace(monster, saves={key: exact(key, int(save)) for key, save in monster.saves.items()}, **final)
        return replace(
            monster, saves={key: save if given[key] is None else given[key] for key, save in monster.saves.items()}
        )

    def _coverage(self, given: dict[str, Any]) -> int:
        if "armour_class" not in self.fields:
            return int(given["coverage"] or 0)
        bare, typed = self.book.ruleset.numbers.hit_class, given["armour_class"]
        self.usual["armour_class"] = self.book.shown_armour_class(bare)
        return 0 if typed is None else self.book.shown_armour_class(typed) - bare

    def _with_overrides(self, monster: Monster) -> Monster:
        book, given = self.book, self.cleaned_data
        if not monster.generic:
            usual = {f"save_{key}": number for key, number in saves_of(monster, book).items()}
            usual["own_attack"] = book.shown_armour_class(attack_of(monster, book))
            self.usual |= {name: number for name, number in usual.items() if name in self.fields}
        overrides = {name: number for name, number in given.items() if name.startswith("save_") and number is not None}
        if given.get("own_attack") is not None:
            overrides["attack"] = book.shown_armour_class(given["own_attack"])
        return replace(monster, overrides=overrides)


def _initial_in_play(monster: Monster, book: Rulebook) -> dict[str, Any]:
    """A THAC0 is turned from a bonus as a descending AC is from an ascending one."""
    initial = {**monster.overrides, "armour_class": book.shown_armour_class(defence_of(monster, book).armour_class)}
    if "attack" in initial:
        initial["own_attack"] = book.shown_armour_class(initial.pop("attack"))
    return initial


def _initial(listing: Listing, averages: Averages) -> dict[str, Any]:
    """Only what departs from the averages is filled in, so that the rest follows a change of Hit Dice."""
    monster = listing.monster
    initial = {
        key: getattr(monster, key) for key in ("name", "hd_low", "morale", "move", "shield", "reach", "armed", "notes")
    }
    initial |= {
        "version": listing.version,
        "tags": ", ".join(listing.tag_list),
        "size": monster.hc if monster.size else MAN_SIZED,
        "hc": None if monster.size else monster.hc,
        "coverage": monster.coverage,
        "protection": None if monster.protection == protection_for(monster.coverage) else monster.protection,
        "hp_modifier": monster.hp_modifier or None,
    }
    if monster.generic:
        initial |= {"hd_high": monster.hd_high} | {f"{key}_offset": getattr(monster, key) or None for key in SCALING}
    else:
        usual = Monster("", monster.hd_low, monster.hd_low, hp_modifier=monster.hp_modifier).at(
            monster.hd_low, averages
        )
        initial |= {key: getattr(monster, key) for key in COMPACT_ONLY if getattr(monster, key) != getattr(usual, key)}
    row = averages.at(monster.hd_low).saves
    for key, save in monster.saves.items():
        quality = initial[f"{key}_quality"] = save if isinstance(save, str) else quality_nearest(save, row)
        if isinstance(save, int) and (monster.generic or save != row[quality]):
            initial[key] = save
    for index, attack in enumerate(monster.attacks):
        initial |= {f"attack_{part}_{index}": text for part, text in vars(attack).items()}
    return initial
