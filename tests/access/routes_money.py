from fractions import Fraction

from characters.models import Character
from characters.services import gear, trade
from characters.services.hiring import Proposal, hire, make_offer
from characters.services.purse import award_money
from rules.basics.dice import Expression, RandomDice
from rules.character.retainers import Pay
from rules.downtime.homecoming import Homecoming, Returner
from rules.monsters.experience import Strength
from tests.access.world import MARKER, Access
from training.models import Delving
from training.queries.homecomings import Spoils
from training.services import dungeon, loot
from training.services.absences import book_absence
from training.services.expeditions import bring_home

_NAMES = {
    Access.MEMBER: "treasury holder new_holder hire drop_offer expeditions expedition api:get_treasury "
    "api:make_transfer api:list_expeditions api:get_expedition api:list_retainers",
    Access.OWNER: "shop give sell enter_for_holder part_with_holder retainer api:make_purchase",
    Access.REFEREE: "identify_item quick_npc retainer_loyalty hire_listing add_loot edit_loot add_foes strike_off "
    "recap call_off",
}
ROUTES = {name: access for access, names in _NAMES.items() for name in names.split()}


def furnish(table, values):
    seat, osric, spy, dice = table.seat(), table.osric.pk, table.spy.pk, RandomDice(seed=1)
    award_money(seat=seat, character_id=osric, copper=50_000, reason="An inheritance")
    mule, den = (
        trade.add_holder(seat=seat, name=name, kind="beast", keeper=pk) for name, pk in (("Mule", osric), (MARKER, spy))
    )
    ring = gear.add_item(seat=seat, character_id=osric, values={"name": "Ring", "true_nature": f"Ring of {MARKER}"})
    for giver, taker in ((osric, "party"), (spy, "party"), (spy, osric), (spy, mule.pk)):
        trade.give(seat=seat, giver=giver, taker=taker, copper=300)
    trade.give(seat=seat, giver="party", taker=den.pk, copper=1)

    def engage(employer, name):
        proposal = Proposal(employer, "Linkboy", Pay(1, "day", Fraction(0)), name=name)
        return hire(seat=seat, proposal=proposal, dice=dice, certain=True)

    boy, lurker, spys_own = engage(osric, "Jack"), engage(osric, "Lurker"), engage(spy, f"{MARKER}'s boy")
    Character.objects.filter(pk=lurker.character_id).update(name=f"{MARKER} lurker", hidden=True)
    offer = make_offer(seat=table.seat(table.player), proposal=Proposal(osric, "Linkboy", Pay(5)))
    secret_offer = make_offer(seat=seat, proposal=Proposal(spy, "Linkboy", Pay(5), name=MARKER))

    def send(title, first_day, *ids):
        booked = book_absence(
            seat=seat, character_ids=ids, kind="adventure", title=title, first_day=first_day, last_day=first_day + 1
        )
        found = {"seat": seat, "expedition_id": booked[0].expedition_id}
        loot.add_foes(**found, name=f"{MARKER} beast", beaten=1, strength=Strength(2))
        return booked[0].expedition_id, loot.save_loot(**found, name="Old sword", true_nature=f"Sword of {MARKER}").pk

    (out, find), (secret, _) = send("The Crypt", 20, osric, spy), send(MARKER, 23, spy)
    dungeon.start_timer(seat=seat, expedition_id=out, name=MARKER, turns=Expression(bonus=9), secret=True, dice=dice)
    dungeon.pass_dungeon_turn(seat=seat, expedition_id=out, dice=dice)
    Delving.objects.update(wanderers=MARKER)
    home, sword = send("The Cave", 26, osric, spy)
    returned = Homecoming("The Cave", 26, 2, [Returner(osric), Returner(spy)], treasure=100)
    bring_home(
        seat=seat, homecoming=returned, spoils=Spoils({sword: str(spy)}), seen_day=0, move_clock=False, dice=dice
    )
    return {
        "which": osric,
        "secret which": [spy, den.pk, "party"],
        "part_with_holder.which": trade.add_holder(seat=seat, name="Cart", kind="vehicle", keeper=osric).pk,
        "holder_id": mule.pk,
        "secret holder_id": [den.pk],
        "identify_item.item_id": ring.pk,
        "retainer_id": boy.pk,
        "secret retainer_id": [lurker.pk, spys_own.pk],
        "offer_id": offer.pk,
        "secret offer_id": [secret_offer.pk],
        "expedition_id": out,
        "secret expedition_id": [secret, home],
        "loot_id": find,
    }
