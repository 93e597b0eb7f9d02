from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_seat
from campaigns.forms.settings import RulesForm
from campaigns.pages import form_page, go_to, posted
from campaigns.services.campaigns import change_rules
from campaigns.views.campaigns import settings_tab
from characters.queries.rulebook import rulebook_of


def rules(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Referees change the settings here, and players read them."""
    seat = member_seat(request, campaign_id)
    ruleset = rulebook_of(seat.campaign).ruleset
    form = RulesForm(posted(request) if seat.is_referee else None, seat.campaign, ruleset)

    def save(data: dict[str, Any]) -> HttpResponse:
        change_rules(seat=seat, name=data["name"], options=form.options(), version=data["version"])
        return go_to(request, request.path, "The rules are saved.")

    context = settings_tab("rules") | {"ruleset": ruleset}
    return form_page(request, form, save, title="Rules", template="campaigns/rules.html", context=context)
