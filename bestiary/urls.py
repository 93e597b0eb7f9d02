from django.urls import include, path

from bestiary.views import actions, encounters, listings, paste

within_an_encounter = [
    path("", encounters.encounter, name="encounter"),
    path("edit", encounters.edit_encounter, name="edit_encounter"),
    path("delete", encounters.delete_encounter, name="delete_encounter"),
    path("party", encounters.choose_party, name="encounter_party"),
    path("creatures", encounters.find_creatures, name="find_creatures"),
    path("step", actions.step, name="fight_step"),
    path("move", actions.move, name="fight_move"),
    path("wounds", actions.wounds, name="fight_wounds"),
    path("saves", actions.saves, name="fight_saves"),
    path("experience", actions.experience, name="fight_experience"),
    path("bands/<int:band_number>/", encounters.edit_band, name="edit_band"),
    path("bands/<int:band_number>/scale", actions.scale, name="scale_band"),
    path("bands/<int:band_number>/morale", actions.morale, name="fight_morale"),
    path("combatants/<int:number>/", actions.combatant, name="combatant"),
    path("combatants/<int:number>/attack", actions.attack, name="fight_attack"),
    path("combatants/<int:number>/grapple", actions.grapple, name="fight_grapple"),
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
    path("bestiary/<int:listing_id>/hit-points", listings.roll_hit_points, name="roll_monster_hit_points"),
    path("bestiary/<int:listing_id>/fight", encounters.fight_listing, name="fight_listing"),
    path("bestiary/<int:listing_id>/hire", listings.hire_listing, name="hire_listing"),
    path("encounters/", encounters.encounters, name="encounters"),
    path("encounters/new", encounters.edit_encounter, name="new_encounter"),
    path("encounters/<int:encounter_id>/", include(within_an_encounter)),
]
