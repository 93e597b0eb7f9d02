from django.urls import include, path

from characters.views import corrections, creation, levels, party, retainers, rosters, settings

_one_character = [
    path("edit", party.edit, name="edit_character"),
    path("hp", party.hit_points, name="party_hit_points"),
    path("claim", party.claim, name="claim"),
    path("claim/decline", party.decline_claim, name="decline_claim"),
    path("level-up", levels.level_up, name="level_up"),
    path("lose-level", levels.lose_level, name="lose_level"),
    path("hit-die", levels.hit_die, name="award_hit_die"),
    path("points", levels.spend_points, name="spend_points"),
    path("correct", corrections.correct, name="correct"),
    path("attribute", corrections.change_attribute, name="change_attribute"),
    path("attribute/end", corrections.end_attribute_change, name="end_attribute_change"),
    path("death", corrections.death, {"taken_back": False}, name="death"),
    path("death/take-back", corrections.death, {"taken_back": True}, name="take_back_death"),
]

urlpatterns = [
    path("settings", settings.rules, name="campaign_settings"),
    path("screen", party.screen, name="referee_screen"),
    path("xp", levels.award_xp, name="award_xp"),
    path("characters/new", creation.build, name="new_character"),
    path("characters/type-in", creation.type_in, name="type_in_character"),
    path("characters/random", creation.at_random, name="random_character"),
    path("characters/organise", party.organise, name="organise"),
    path("characters/approve", party.approve, name="approve_characters"),
    path("characters/remove", party.remove, name="remove_characters"),
    path("characters/<int:character_id>/", include(_one_character)),
    path("characters/quick-npc", retainers.quick_npc, name="quick_npc"),
    path("hire", retainers.hire, name="hire"),
    path("offers/<int:offer_id>/drop", retainers.drop_offer, name="drop_offer"),
    path("retainers/<int:retainer_id>", retainers.retainer, name="retainer"),
    path("retainers/<int:retainer_id>/loyalty", retainers.loyalty, name="retainer_loyalty"),
    path("roster/import", rosters.import_roster, name="import_roster"),
    path("roster/template.csv", rosters.template, name="roster_template"),
    path("roster.csv", rosters.export, name="export_roster"),
]
