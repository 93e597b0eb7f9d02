from bestiary.forms.magic import DEEDS
from bestiary.services import fighting, preparing, rounds
from bestiary.services.listings import reveal_listings, save_listing
from rules.basics.dice import RandomDice, parse_expression
from tests.access.world import MARKER, Access
from tests.bestiary.cast import ogre

ROUTES = {
    **dict.fromkeys(
        ["listings", "print_listings", "download_listings", "monster_averages", "listing", "encounters", "encounter"],
        Access.MEMBER,
    ),
    **dict.fromkeys(
        """change_listings library paste_listings new_listing edit_listing roll_monster_hit_points fight_listing
        new_encounter edit_encounter delete_encounter encounter_party find_creatures fight_step fight_move fight_wounds
        fight_saves fight_experience edit_band scale_band fight_morale combatant fight_attack fight_grapple
        fight_stealth fight_stance fight_order fight_survival fight_reaction band_riders balance_band listing_riders
        fight_spoils dungeon_turn dungeon_light dungeon_timer api:get_survival""".split(),  # noqa: SIM905
        Access.REFEREE,
    ),
    **{f"deed_{deed}": Access.OWNER for deed in DEEDS},
    **dict.fromkeys(["api:list_encounters", "api:get_encounter", "api:take_turn"], Access.MEMBER),
}


def furnish(table, values):
    seat, dice = table.seat(), RandomDice(seed=1)
    known = save_listing(seat=seat, listing_id=None, monster=ogre(notes="It asks a toll."), tags=["giant"])
    reveal_listings(seat=seat, listing_ids=[known.pk], revealed=True)
    secret = save_listing(seat=seat, listing_id=None, monster=ogre(name=MARKER, notes=MARKER), tags=[MARKER.lower()])
    one = {"seat": seat, "count": parse_expression("1"), "dice": dice}
    prepared = preparing.add_creatures(**one, encounter_id=None, listing_id=secret.pk, rolled_hit_points=True)

    party = [table.osric.pk, table.spy.pk]
    fight = preparing.prepare_encounter(
        seat=seat, name=MARKER, notes=MARKER, loot=MARKER, party=party, initiative_die=True, dice=dice
    )
    preparing.add_creatures(**one, encounter_id=fight.pk, listing_id=known.pk)
    preparing.add_creatures(**one, encounter_id=fight.pk, listing_id=secret.pk, hidden=True)
    press = {"seat": seat, "encounter_id": fight.pk, "dice": dice}
    rounds.start_fight(**press)
    osric, spy, seen, lurker = 1, 2, 3, 4
    fighting.attack(**press, attacker=osric, target=lurker)
    fighting.attack(**press, attacker=spy, target=seen)
    fighting.grapple(**press, attacker=lurker, target=osric)
    fighting.roll_saves(**press, numbers=[osric, spy, seen, lurker], save=next(iter(table.rulebook.ruleset.saves)))
    fighting.check_morale(**press, number=2, morale=0)
    preparing.move(seat=seat, encounter_id=fight.pk, numbers=[osric], how="act")
    return {
        "listing_id": known.pk,
        "encounter_id": fight.pk,
        "band_number": 1,
        "number": osric,
        "secret listing_id": [secret.pk],
        "secret encounter_id": [prepared.pk],
    }
