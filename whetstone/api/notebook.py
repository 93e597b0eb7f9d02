"""The notebook's pages, and the search."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from campaigns.access import Seat
from notebook.models import Page
from notebook.queries import search as finding
from notebook.queries.pages import visible_pages
from notebook.services.pages import save_page
from whetstone.api.access import seat_from
from whetstone.api.schemas import REFUSALS

router = Router(tags=["Notebook"])


class PageIn(Schema):
    title: str
    text: str = ""
    secret: bool | None = Field(None, description="Unless given, a referee's page is secret. A player's never is.")
    referee_text: str = ""
    tags: list[str] = []


class PageOut(Schema):
    id: int
    url: str
    title: str
    text: str
    secret: bool
    referee_text: str = Field(description="Empty for a player.")
    tags: list[str]


class HitOut(Schema):
    kind: str
    title: str
    url: str


def _shown(seat: Seat, page: Page) -> PageOut:
    hidden = page.referee_text if seat.is_referee else ""
    words = {"title": page.title, "text": page.text, "referee_text": hidden, "tags": page.tag_list}
    return PageOut.model_validate({"id": page.pk, "url": page.get_absolute_url(), "secret": page.secret, **words})


@router.post("/campaigns/{int:campaign_id}/pages", response={201: PageOut, **REFUSALS})
def write_page(request: HttpRequest, campaign_id: int, page: PageIn) -> Status[PageOut]:
    seat, values = seat_from(request), page.model_dump(exclude_none=True)
    values["tags"] = ",".join(page.tags)
    return Status(201, _shown(seat, save_page(seat=seat, **values)))


@router.get("/campaigns/{int:campaign_id}/pages/{int:page_id}", response={200: PageOut, **REFUSALS})
def get_page(request: HttpRequest, campaign_id: int, page_id: int) -> PageOut:
    seat = seat_from(request)
    return _shown(seat, get_object_or_404(visible_pages(seat), pk=page_id))


@router.get("/campaigns/{int:campaign_id}/search", response={200: list[HitOut], **REFUSALS})
def search(request: HttpRequest, campaign_id: int, q: str = "") -> list[HitOut]:
    """Best first."""
    hits = finding.search(seat_from(request), finding.Question(q))[: finding.MOST_HITS]
    return [HitOut(kind=hit.kind, title=hit.title, url=hit.url) for hit in hits]
