from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import VIEW_AS, member_seat
from campaigns.waiting import DOINGS, work_under_way


def revision(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """What open pages poll: 204 while nothing has changed."""
    seat = member_seat(request, campaign_id)
    current = str(seat.campaign.revision)
    response = HttpResponse(status=204) if request.GET.get("seen") == current else HttpResponse(current)
    response["Seat-Role"] = "Referee" if seat.is_referee else "Player"
    return response


@require_safe
def progress(request: HttpRequest) -> HttpResponse:
    """What a page polls while its press is unanswered."""
    for work in work_under_way():
        if work.user_id == request.user.pk:
            return JsonResponse({"doing": DOINGS[work.kind], "percent": work.percent})
    return HttpResponse(status=204)


@require_POST
def view_as(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """A referee looks at the campaign as a player does, or stops doing so."""
    seat = member_seat(request, campaign_id)
    if seat.viewing_as_player:
        del request.session[VIEW_AS]
    else:
        seat.require_referee()
        request.session[VIEW_AS] = campaign_id
    return redirect("party", campaign_id)
