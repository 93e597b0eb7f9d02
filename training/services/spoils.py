"""A fight's XP and loot go to its expedition, or are shared out at once. Either way, they count once."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from bestiary.models import Encounter
from bestiary.services.acts import open_scene
from campaigns.access import Seat
from campaigns.services.locking import lock_campaign
from characters.queries.rulebook import rulebook_of
from characters.services.handing import gain
from rules.basics.errors import Conflict, RuleError
from rules.downtime.homecoming import Returner, aftermath
from rules.fights.rounds import CloseAccounts
from training.models import Expedition
from training.queries.expeditions import expedition_of, gear_in
from training.queries.spoils import A_FIGHT, divide_spoils, loot_in
from training.services.loot import save_loot


def award_spoils(
    *, seat: Seat, encounter_id: int, loot: str, other_xp: int = 0, treasure_gives_xp: bool = True
) -> None:
    """An act of the fight, and taken back as one. What is not coin goes to the party's stash."""
    with open_scene(seat, encounter_id) as scene:
        recorder, fight = scene.recorder, scene.fight
        scene.play(CloseAccounts())
        if (counted := expedition_of(fight.encounter)) and counted.settled:
            raise RuleError(f"{counted} has counted this fight already.")
        division = divide_spoils(fight, loot, other_xp, treasure_gives_xp=treasure_gives_xp)
        if not division.portions:
            raise RuleError("Nobody who was there is left alive.")
        fight.encounter.loot = loot
        for character, copper, xp in division.portions:
            for changes, reason in aftermath(recorder.sheet(character), Returner(character.pk), copper, xp, A_FIGHT):
                recorder.record(character, changes, reason.capitalize())
            scene.say(f"{character}: {xp:,} XP" + (f" and {fight.rulebook.money.show(copper)}" if copper else ""))
        for find in (find for find in division.loot if not find.is_coin):
            found = gain(recorder.party, gear_in(fight.rulebook, find), verb="Found")
            recorder.record(recorder.party, found, f"Treasure from {A_FIGHT}")
            scene.say(f"To the party’s stash: {find}")


@transaction.atomic
def send_spoils(*, seat: Seat, encounter_id: int, loot: str) -> Expedition:
    """Its monsters count there by themselves. Its loot moves there."""
    seat.require_referee()
    encounter = get_object_or_404(lock_campaign(seat).encounters, pk=encounter_id)
    expedition = expedition_of(encounter)
    if expedition is None or expedition.settled:
        raise Conflict("Nobody in this fight is on an expedition that could take it.")
    for find in loot_in(rulebook_of(seat.campaign), loot):
        save_loot(seat=seat, expedition_id=expedition.pk, name=find.name, worth=None if find.is_coin else find.worth)
    Encounter.objects.filter(pk=encounter_id).update(loot="")
    return expedition
