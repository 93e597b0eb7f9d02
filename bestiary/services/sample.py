"""The sample campaign's monsters."""

from django.db import transaction

from bestiary.library import shipped_library
from bestiary.models import Encounter
from bestiary.queries.encounters import usual_party
from bestiary.services.acts import play
from bestiary.services.listings import add_listings, reveal_listings
from bestiary.services.preparing import add_creatures, prepare_encounter
from campaigns.access import Seat
from characters.queries.rulebook import rulebook_of
from rules.basics.dice import RandomDice, parse_expression
from rules.fights.joining import SetRiders

MONSTERS = ("Barghest", "Brigand", "Draugr", "Goblin", "Kelpie", "Ogre", "Will-o'-the-wisp", "Wolf")
NOTES = (
    "The ogre asks a toll of one mule. Its goblins do the talking, and a barghest lies in the reeds behind the party."
)
LOOT = "120\nA silver toll-box, worth 60"
PARTY_SIZE = 6


@transaction.atomic
def prepare_sample_encounter(seat: Seat) -> Encounter:
    """Call it once the characters are there."""
    dice = RandomDice(seed=1632)
    add_listings(seat=seat, monsters=[entry for entry in shipped_library() if entry[0].name in MONSTERS])
    listed = dict(seat.campaign.listings.filter(name__in=MONSTERS).values_list("name", "pk"))
    reveal_listings(seat=seat, listing_ids=[listed["Brigand"], listed["Wolf"]], revealed=True)
    party = usual_party(seat)[:PARTY_SIZE]
    encounter = prepare_encounter(
        seat=seat, name="The toll on the causeway", notes=NOTES, loot=LOOT, party=party, dice=dice
    )
    for name, count, hd in (("Ogre", "1", 4), ("Goblin", "3", 1), ("Barghest", "1", 3)):
        add_creatures(
            seat=seat,
            encounter_id=encounter.pk,
            listing_id=listed[name],
            count=parse_expression(count),
            hd=hd,
            hidden=name == "Barghest",
            dice=dice,
        )
    save = next(reversed(rulebook_of(seat.campaign).ruleset.saves.values()))
    play(seat=seat, encounter_id=encounter.pk, action=SetRiders(3, [f"{save} save or 1d4 damage"]))
    return encounter
