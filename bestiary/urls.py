from django.urls import include, path

from bestiary.forms.magic import DEEDS
from bestiary.views import actions, deeds, encounters, listings, paste, survival

within_an_encounter = [
    path("", encounters.encounter, name="encounter"),
    path("edit", encounters.edit_encounter, name="edit_encounter"),
    path("delete", encounters.delete_encounter, name="delete_encounter"),
    path("party", encounters.choose_party, name="encounter_party"),
    path("creatures", encounters.find_creatures, name="find_creatures"),
    path("step", actions.step, name="fight_step"),
    path("move", actions.move, name="fight_move"),
    path("wounds", actions.wounds, name="fight_wounds"),
    path("order", actions.order, name="fight_order"),
    path("survival", survival.survival, name="fight_survival"),
    path("saves", actions.saves, name="fight_saves"),
    path("experience", actions.experience, name="fight_experience"),
    path("bands/<int:band_number>/", encounters.edit_band, name="edit_band"),
    path("bands/<int:band_number>/scale", actions.scale, name="scale_band"),
    path("bands/<int:band_number>/morale", actions.morale, name="fight_morale"),
    path("bands/<int:band_number>/reaction", actions.reaction, name="fight_reaction"),
    path("bands/<int:band_number>/riders", encounters.edit_riders, name="band_riders"),
    path("bands/<int:band_number>/number", survival.balance, name="balance_band"),
    path("combatants/<int:number>/", actions.combatant, name="combatant"),
    *(
        path(f"combatants/<int:number>/{deed}", deeds.by_number, {"deed": deed}, name=f"fight_{deed}")
        for deed in ("attack", "grapple", "stance")
    ),
    *(
        path(f"characters/<int:character_id>/{deed}", deeds.by_character, {"deed": deed}, name=f"deed_{deed}")
        for deed in DEEDS
    ),
    path("combatants/<int:number>/stealth", actions.stealth, name="fight_stealth"),
]

urlpatterns = [
    path("bestiary/", listings.listings, name="listings"),
    path("bestiary/print", listings.print_listings, name="print_listings"),
    path("bestiary/text", listings.download_listings, name="download_listings"),
    path("bestiary/change", listings.change_listings, name="change_listings"),
    path("bestiary/library", listings.library, name="library"),
    path("bestiary/averages", listings.averages, name="monster_averages"),
    path("bestiary/paste", paste.paste, name="paste_listings"),
    path("bestiary/new", listings.edit_listing, name="new_listing"),
    path("bestiary/<int:listing_id>/", listings.listing, name="listing"),
    path("bestiary/<int:listing_id>/edit", listings.edit_listing, name="edit_listing"),
    path("bestiary/<int:listing_id>/riders", listings.edit_riders, name="listing_riders"),
    path("bestiary/<int:listing_id>/hit-points", listings.roll_hit_points, name="roll_monster_hit_points"),
    path("bestiary/<int:listing_id>/fight", encounters.fight_listing, name="fight_listing"),
    path("bestiary/<int:listing_id>/hire", listings.hire_listing, name="hire_listing"),
    path("encounters/", encounters.encounters, name="encounters"),
    path("encounters/new", encounters.edit_encounter, name="new_encounter"),
    path("encounters/<int:encounter_id>/", include(within_an_encounter)),
]
