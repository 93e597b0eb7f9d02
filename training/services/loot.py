"""What a referee notes while an expedition is out: its loot, its foes and its story."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.services.locking import lock_campaign, next_version
from characters.queries.rulebook import rulebook_of
from characters.services.writing import version_of
from rules.basics.errors import Conflict, RuleError
from rules.monsters.experience import Strength
from training.models import Expedition, Loot
from training.models.expeditions import MAX_FOES, MAX_LOOT
from training.queries.spoils import describe_loot
from training.services.absences import end_absence


@contextmanager
def _while_out(seat: Seat, expedition_id: int) -> Iterator[Expedition]:
    seat.require_referee()
    with transaction.atomic():
        expedition = get_object_or_404(lock_campaign(seat).expeditions, pk=expedition_id)
        if expedition.settled:
            raise Conflict(f"{expedition} has been brought home. To change what it found, take the return back.")
        next_version(expedition, None)
        expedition.save(update_fields=["version"])
        yield expedition


def save_loot(
    *,
    seat: Seat,
    expedition_id: int,
    name: str,
    quantity: int | None = None,
    worth: int | None = None,
    true_nature: str = "",
    magic: bool = False,
    loot_id: int | None = None,
) -> Loot:
    """`name` is a sum of money, or an item as a roster writes it, whose number counts unless `quantity` is given."""
    with _while_out(seat, expedition_id) as expedition:
        book = rulebook_of(seat.campaign)
        if loot_id is None and expedition.loot.count() >= MAX_LOOT:
            raise RuleError(f"An expedition has at most {MAX_LOOT} lines of loot.")
        loot = Loot(expedition=expedition) if loot_id is None else get_object_or_404(expedition.loot, pk=loot_id)
        describe_loot(book, loot, name, quantity, worth, true_nature, magic=magic).save()
    return loot


def add_foes(*, seat: Seat, expedition_id: int, name: str, beaten: int, strength: Strength) -> None:
    """Monsters that were beaten in no stored fight."""
    with _while_out(seat, expedition_id) as expedition:
        if expedition.foes.count() >= MAX_FOES:
            raise RuleError(f"An expedition has at most {MAX_FOES} kinds of foe.")
        expedition.foes.create(name=name, beaten=beaten, hit_dice=strength.hit_dice, specials=strength.specials)


def strike_off(*, seat: Seat, expedition_id: int, loot_id: int | None = None, foe_id: int | None = None) -> None:
    with _while_out(seat, expedition_id) as expedition:
        expedition.loot.filter(pk=loot_id or 0).delete()
        expedition.foes.filter(pk=foe_id or 0).delete()


def call_off(*, seat: Seat, expedition_id: int) -> None:
    """Its loot and recap go. Days that have been spent on it stay spent, so one that has begun is brought home."""
    with _while_out(seat, expedition_id) as expedition:
        if expedition.members.filter(first_day__lt=seat.campaign.day).exists():
            raise RuleError(f"{expedition} has set out. Bring them home, with nothing if need be.")
        for absence in expedition.members.all():
            end_absence(seat=seat, absence_id=absence.pk)
        Expedition.objects.filter(pk=expedition_id).delete()


@transaction.atomic
def save_recap(*, seat: Seat, expedition_id: int, text: str, version: int) -> None:
    seat.require_referee()
    expedition = get_object_or_404(lock_campaign(seat).expeditions, pk=expedition_id)
    if version != version_of(expedition.recap) and text != expedition.recap:
        raise Conflict("Someone changed the recap after you opened it. Your typing is kept, and theirs is under it.")
    expedition.recap = text
    expedition.save(update_fields=["recap"])
