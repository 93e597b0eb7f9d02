from campaigns.models import Secrecy
from characters.forms.procedures import ROLLS
from characters.models import Item
from characters.services.recorder import open_recorder
from characters.services.rolling import roll_freely
from characters.services.sharing import share_sheet
from rules.basics.dice import RandomDice, parse_expression
from rules.character.facts import Change, Kind
from rules.character.trials import free_roll
from tests.access.world import MARKER, Access

ROUTES = {
    "shared_sheet": Access.PUBLIC,
    **dict.fromkeys(["sheet", "timeline", "max_hit_points", "ledger", "print_pack", "dice_log"], Access.MEMBER),
    **dict.fromkeys(["roll", "add_item", "use_item", "edit_item", "prepare_spells", "cast_spell"], Access.OWNER),
    **dict.fromkeys(["take_damage", "change_purse", "notes", "perks", "share_sheet"], Access.OWNER),
    **dict.fromkeys(["known_spells", "referee_notes", "mark_save", "group_check", "take_back_act"], Access.REFEREE),
}


def furnish(table, values):
    d6 = parse_expression("d6")
    roll_freely(seat=table.seat(), expression=d6, label=MARKER, secret=True, dice=RandomDice(1))
    with open_recorder(table.seat()) as recorder:
        recorder.log(table.spy, free_roll(d6, MARKER, RandomDice(1)))
        gifts = [Change(kind, "", 10, MARKER) for kind in (Kind.COIN, Kind.XP, Kind.HIT_POINTS)]
        recorder.record(recorder.character(table.osric.pk), gifts, MARKER, secrecy=Secrecy.SECRET)
    share_sheet(seat=table.seat(), character_id=table.osric.pk)
    table.osric.refresh_from_db()
    table.spy.share_token = "made-before-the-spy-was-hidden"
    table.spy.save(update_fields=["share_token"])
    return {
        "item_id": Item.objects.create(character=table.osric, name="Torch", quantity=10).pk,
        "secret item_id": [Item.objects.create(character=table.spy, name=MARKER).pk],
        "roll.what": "sneak" if ROLLS["sneak"].offered(table.rulebook) else "save",
        "shared_sheet.token": table.osric.share_token,
        "secret token": [table.spy.share_token],
    }
