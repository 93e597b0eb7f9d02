from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaigns.access import member_seat
from campaigns.prose import name_key
from notebook.queries import search as queries
from notebook.queries.names import MOST_MENTIONS, bearers, mentioned_in


@require_safe
def search(request: HttpRequest, campaign_id: int) -> HttpResponse:
    typed = request.GET.get("q", "").strip()
    question = queries.Question(typed)
    hits = queries.search(member_seat(request, campaign_id), question)
    rows = [(hit, question.marked(hit.title), question.marked(question.excerpt(hit.text))) for hit in hits]
    shown = {"title": "Search", "typed": typed, "rows": rows[: queries.MOST_HITS], "more": rows[queries.MOST_HITS :]}
    only_hits = request.headers.get("HX-Target") == "hits"
    return render(request, "notebook/hits.html" if only_hits else "notebook/search.html", shown)


@require_safe
def names(request: HttpRequest, campaign_id: int) -> HttpResponse:
    found = queries.completions(member_seat(request, campaign_id), queries.Question(request.GET.get("q", "")))
    return JsonResponse([{"kind": each.kind, "title": each.title} for each in found], safe=False)


@require_safe
def follow(request: HttpRequest, campaign_id: int) -> HttpResponse:
    name = request.GET.get("name", "").strip()[:300]
    for found in bearers(member_seat(request, campaign_id), {name_key(name)}).values():
        return redirect(found[0].url)
    return render(request, "notebook/unwritten.html", {"title": name or "No name", "section": "notebook", "name": name})


@require_safe
def mentions(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Fetched after the page that it is about, whose address is `at`."""
    namesakes, texts = mentioned_in(member_seat(request, campaign_id), request.GET.get("name", "")[:300])
    here = request.GET.get("at")
    shown = {
        "namesakes": [each for each in namesakes if each.url != here],
        "texts": [each for each in texts[:MOST_MENTIONS] if each.url != here],
        "more": len(texts) > MOST_MENTIONS,
    }
    return render(request, "notebook/mentions.html", shown)
