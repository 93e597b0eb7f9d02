"""Every form of the site's own pages, with one field at a time filled with something unkind."""

import pytest
from django import forms
from django.db import transaction

from campaigns.models import Invitation
from characters.models import Skill
from characters.services.lists import add_house_skill
from tests.cast import PASSWORD

MARKUP = '"><img src=x onerror=alert(1)>{{7*7}}'
UNKIND = [MARKUP, "nul\0l", "9" * 5000, "-1"]
FORMS = {
    "campaign_settings": {},
    "calendar_settings": {},
    "new_house_skill": {"name": "Rowing", "attribute": "agility"},
    "archive_campaign": {},
    "discord": {},
    "/campaigns/new": {"name": "Thule"},
    "/account": {},
    "/account/tokens": {},
    "/account/password": {"old_password": PASSWORD},
}


@pytest.mark.parametrize("page", FORMS)
def test_unkind_text_is_refused_or_stays_text(table, page):
    client, address = table.client(), page if page.startswith("/") else table.url(page)
    form = client.get(address).context["form"]
    usual = {field.name: field.value() for field in form if field.value() is not None} | FORMS[page]
    # Fields of one kind behave alike, but for text, which each place shows in its own way.
    names = {name if isinstance(f, forms.CharField) else type(f): name for name, f in form.fields.items()}
    for name in names.values():
        for text in UNKIND:
            with transaction.atomic():
                response = client.post(address, usual | {name: text}, follow=True)
                transaction.set_rollback(True)
            assert response.status_code in (200, 409, 422), (name, text[:20])
            assert "<img src=x" not in response.text, name


def test_stored_markup_stays_text_on_the_sites_pages(table, admin_client):
    table.campaign.name = table.referee.first_name = MARKUP
    table.campaign.save()
    table.referee.save()
    add_house_skill(seat=table.seat(), name=MARKUP, attribute="agility")
    table.add(MARKUP, skills={"climb": 2})
    link = f"/join/{Invitation.objects.create(campaign=table.campaign).token}"
    pages = [table.client().get(table.url(name)) for name in ("members", "house_skills", "leave_campaign")]
    pages += [table.client().get("/"), table.client(table.stranger).get(link)]
    climb = Skill.objects.get(ruleset="empress", key="climb")
    pages += [admin_client.get(f"/admin/characters/{page}/") for page in ("fact", f"skill/{climb.pk}/delete")]
    for page in pages:
        assert ("&lt;img src=x" in page.text, "<img src=x" in page.text) == (True, False), page.request["PATH_INFO"]
