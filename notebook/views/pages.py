from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.pages import changed, form_page, go_to, posted
from campaigns.parameters import id_in
from campaigns.pictures import picture_response
from campaigns.prose import Link, links_in, name_key, picture_key, rendered
from notebook.forms import PageForm
from notebook.models import Page, Writing
from notebook.queries.names import bearers
from notebook.queries.pages import may_write, tag_counts, version_of, visible_pages, visible_pictures, visible_versions
from notebook.services import pages as services

LISTED, TAGS_LISTED = 60, 40


@require_safe
def notebook(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat, tag = member_seat(request, campaign_id), request.GET.get("tag", "")
    deleted, recent = seat.is_referee and "deleted" in request.GET, "recent" in request.GET
    pages = visible_pages(seat, deleted=deleted)
    listed = (pages.filter(tags__contains=f",{tag},") if tag else pages).defer("text", "referee_text")
    shown = {
        "title": "Deleted pages" if deleted else "Notebook",
        "section": "notebook",
        "page": Paginator(listed.order_by("-saved" if recent else "key", "pk"), LISTED).get_page(
            request.GET.get("page")
        ),
        "tags": tag_counts(pages)[:TAGS_LISTED],
        "tag": tag,
        "recent": recent,
        "deleted": deleted,
    }
    return render(request, "notebook/list.html", shown)


@require_safe
def page(request: HttpRequest, campaign_id: int, page_id: int) -> HttpResponse:
    """Or, with `version`, the page as it was."""
    seat = member_seat(request, campaign_id)
    found = get_object_or_404(visible_pages(seat), pk=page_id)
    versions, version_id = visible_versions(seat, found), id_in(request.GET, "version")
    writing: Writing = get_object_or_404(versions, pk=version_id) if version_id else found
    shown = {
        "title": found.title,
        "section": "notebook",
        "linked_as": found.title,
        "current": found,
        "writing": writing,
        "earlier": writing is not found,
        "writes": may_write(seat, found),
        "versions": versions.defer("text", "referee_text"),
    }
    return render(request, "notebook/page.html", shown | _markup(seat, found, writing))


def _markup(seat: Seat, page: Page, writing: Writing) -> dict[str, str]:
    texts = {"text": writing.text, "referee_text": writing.referee_text if seat.is_referee else ""}
    named = bearers(seat, {name_key(link.name) for text in texts.values() for link in links_in(text)})
    pictures = {picture_key(each.name): each.pk for each in visible_pictures(seat, page)}
    follow = reverse("follow_link", args=[page.campaign_id])

    def draw(link: Link) -> str:
        if link.embeds and (key := pictures.get(picture_key(link.name))):
            return format_html('<img src="{}/pictures/{}" alt="{}">', page.get_absolute_url(), key, link.label)
        if found := named.get(name_key(link.name)):
            return format_html('<a href="{}" title="{}: {}">{}</a>', found[0].url, *found[0][:2], link.label)
        address = f"{follow}?{urlencode({'name': link.name})}"
        return format_html('<a class="unwritten" href="{}" title="Not written yet">{}</a>', address, link.label)

    return {name: rendered(text, draw) for name, text in texts.items()}


def edit(request: HttpRequest, campaign_id: int, page_id: int | None = None) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    old = services.writable_page(seat, page_id) if page_id is not None else None
    initial: dict[str, Any] = {name: request.GET.get(name, "") for name in ("title", "tags")}
    if old:
        initial = vars(old) | {"tags": ", ".join(old.tag_list), "version": version_of(seat, old)}
    form = PageForm(seat, posted(request), request.FILES or None, initial=initial)

    def save(given: dict[str, Any]) -> HttpResponse:
        try:
            return go_to(request, services.save_page(seat=seat, page_id=page_id, **given).get_absolute_url(), "Saved.")
        except services.ChangedMeanwhile:
            parts = (name for name in ("title", "tags", "text", "referee_text") if name in given)
            form.theirs = [(str(form[name].label), initial[name]) for name in parts if initial[name] != given[name]]
            raise

    title = f"Change {old}" if old else "A new page"
    shown = {
        "section": "notebook",
        "old": old,
        "pictures": visible_pictures(seat, old) if old and seat.is_referee else [],
    }
    return form_page(request, form, save, title=title, template="notebook/edit.html", context=shown)


@require_POST
def reveal(request: HttpRequest, campaign_id: int, page_id: int) -> HttpResponse:
    secret = "hide" in request.POST
    saved = services.save_page(seat=referee_seat(request, campaign_id), page_id=page_id, secret=secret)
    return changed(request, saved.get_absolute_url(), "It is secret again." if secret else "Players can read it now.")


@require_POST
def restore(request: HttpRequest, campaign_id: int, page_id: int, version_id: int) -> HttpResponse:
    saved = services.restore_version(seat=member_seat(request, campaign_id), page_id=page_id, version_id=version_id)
    told = "Restored. The page is secret, as it was then." if saved.secret else "Restored."
    return go_to(request, saved.get_absolute_url(), told)


@require_POST
def delete(request: HttpRequest, campaign_id: int, page_id: int) -> HttpResponse:
    for_good, back = "for_good" in request.POST, reverse("notebook", args=[campaign_id])
    services.delete_page(seat=member_seat(request, campaign_id), page_id=page_id, for_good=for_good)
    if for_good:
        return changed(request, f"{back}?deleted", "It is gone for good.")
    return go_to(request, back, "Deleted. A referee can bring it back from “Deleted pages”.")


@require_POST
def bring_back(request: HttpRequest, campaign_id: int, page_id: int) -> HttpResponse:
    return go_to(
        request, services.bring_back(seat=referee_seat(request, campaign_id), page_id=page_id).get_absolute_url()
    )


@require_safe
def picture(request: HttpRequest, campaign_id: int, page_id: int, picture_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    for each in visible_pictures(seat, get_object_or_404(visible_pages(seat), pk=page_id)):
        if each.pk == picture_id:
            return picture_response(request, bytes(each.content))
    raise Http404("There is no such picture.")


@require_POST
def remove_picture(request: HttpRequest, campaign_id: int, page_id: int, picture_id: int) -> HttpResponse:
    services.remove_picture(seat=referee_seat(request, campaign_id), page_id=page_id, picture_id=picture_id)
    return changed(request, reverse("edit_page", args=[campaign_id, page_id]), "The picture is removed.")
