from django.urls import include, path

from characters.views import dice_log, gear, portraits, rolling, sheet, sheet_edits, spells, tables

# The sheet's templates write these addresses from the sheet's own, as reversing each one is slow.
under_a_sheet = [
    path("timeline/take-back", gear.take_back, name="take_back_act"),
    path("hit-points", sheet.max_hit_points, name="max_hit_points"),
    path("roll/<slug:what>", rolling.roll, name="roll"),
    path("gear/add", gear.add_item, name="add_item"),
    path("gear/use", gear.use_item, name="use_item"),
    path("gear/<int:item_id>", gear.edit_item, name="edit_item"),
    path("spells/prepare", spells.prepare, name="prepare_spells"),
    path("spells/cast", spells.cast, name="cast_spell"),
    path("spells/known", spells.known, name="known_spells"),
    path("damage", sheet_edits.hit_points, name="take_damage"),
    path("purse", sheet_edits.change_purse, name="change_purse"),
    path("notes", sheet_edits.notes, {"field": "notes"}, name="notes"),
    path("referee_notes", sheet_edits.notes, {"field": "referee_notes"}, name="referee_notes"),
    path("portrait", portraits.change_portrait, name="change_portrait"),
    path("portrait.webp", portraits.portrait, name="portrait"),
    path("perks", sheet_edits.perks, name="perks"),
    path("marks", sheet_edits.mark_save, name="mark_save"),
    path("share", sheet_edits.share, name="share_sheet"),
]

urlpatterns = [
    path("characters/<int:character_id>/", include(under_a_sheet)),
    path("shared/<slug:token>", sheet.shared_sheet, name="shared_sheet"),
    path("dice/group", dice_log.group_check, name="group_check"),
    path("tables", tables.tables, name="tables"),
    path("new-table", tables.edit, name="new_table"),
    path("tables/<slug:key>", tables.table, name="table"),
    path("tables/<slug:key>/edit", tables.edit, name="edit_table"),
    path("tables/<slug:key>/remove", tables.remove, name="remove_table"),
    path("tables/<slug:key>/roll", tables.roll, name="roll_table"),
    path("tables/<slug:key>/strike", tables.strike, name="strike_rows"),
]
