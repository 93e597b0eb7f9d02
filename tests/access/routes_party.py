from tests.access.world import MARKER, Access

ROUTES = {
    **dict.fromkeys(
        ["party", "new_character", "type_in_character", "random_character", "claim", "remove_characters"],
        Access.MEMBER,
    ),
    "roster_template": Access.MEMBER,
    **dict.fromkeys(["edit_character", "party_hit_points", "level_up", "spend_points"], Access.OWNER),
    **dict.fromkeys(
        [
            "referee_screen", "award_xp", "organise", "approve_characters", "decline_claim", "lose_level",
            "award_hit_die", "correct", "change_attribute", "end_attribute_change", "death", "take_back_death",
            "import_roster", "export_roster",
        ],
        Access.REFEREE,
    ),
}  # fmt: skip


def furnish(table, values):
    table.add("Nameless", hidden=True, group=f"{MARKER} cult", player_name=MARKER)
    unapproved = table.add(f"{MARKER} the hopeful", approved=False, owner=table.referee)
    return {"secret character_id": [*values["secret character_id"], unapproved.pk]}
