"""Forms that add to something. Without JavaScript, nothing in the browser stops a double click."""

import pytest


@pytest.mark.parametrize(
    ("route", "values"),
    [
        ("change_attribute", {"attribute": "nerve", "amount": -1, "term": "good", "reason": "Fear"}),
        ("change_attribute", {"attribute": "nerve", "amount": 2, "term": "time", "reason": "Brandy"}),
        ("change_purse", {"way": "spend", "amount": "5", "secrecy": "0"}),
        ("change_purse", {"way": "award", "amount": "5", "secrecy": "0"}),
        ("investments", {"name": "Mill", "risk": "stable", "copper": "5"}),
        ("field_training", {"goal": "skill:stealth", "table_dice": "12"}),
        ("field_training", {"goal": "skill:stealth", "table_dice": "24"}),
    ],
)
def test_a_form_sent_twice_counts_once_until_it_is_confirmed(table, route, values):
    osric, client = table.add(skills={"stealth": 3}, silver=100), table.client()
    address = table.url(route, osric)

    def rows():
        return osric.facts.count() + osric.rolls.count()

    before = rows()
    sent = values | {"version": client.get(address).context["form"]["version"].value()}
    assert client.post(address, sent).status_code == 302
    once = rows()
    again = client.post(address, sent)
    assert (again.status_code, "earlier press" in again.text) == (409, True)
    assert before < once == rows()
    assert client.post(address, again.context["form"].data).status_code == 302
    assert rows() > once
