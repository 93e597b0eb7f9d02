from tests.access.world import Access

ROUTES = {
    **dict.fromkeys(["house_rules", "rule_list", "rule_entry"], Access.MEMBER),
    **dict.fromkeys(["new_rule", "change_rule", "back_to_book"], Access.REFEREE),
    **dict.fromkeys(["download_house_rules", "upload_house_rules"], Access.REFEREE),
    "campaign_from_rules": Access.SIGNED_IN,
}


def furnish(table, values):
    keys = {f"{name}.key": table.rulebook.ruleset.classes[0].key for name in ("rule_entry", "change_rule")}
    return {"kind_key": "classes", **keys}
