from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.downloads import file_download
from campaigns.pages import form_page, go_to, posted
from campaigns.snapshot import snapshot
from campaigns.waiting import long_work
from notebook.forms import VaultForm
from notebook.models import Page
from notebook.queries.pages import visible_pages, visible_pictures
from notebook.services.vaults import import_notes
from notebook.vault import Vault, write_vault
from rules.basics.words import counted


def import_vault(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def save(given: dict[str, Any]) -> HttpResponse:
        with long_work("import", campaign_id, seat.user) as tell:
            vault = Vault(given.pop("file"), lambda share: tell(share / 2))
            done = import_notes(seat=seat, notes=vault.notes, tell=lambda share: tell(0.5 + share / 2), **given)
        added, replaced, taken = done
        if taken:
            vault.remarks.insert(
                0, f"Passed over {counted(len(taken), 'title')} that you have already, like {taken[0]}."
            )
        if vault.remarks:
            messages.warning(request, " ".join(vault.remarks)[:1000])
        told = f"Added {counted(added, 'page')}{f', and replaced {replaced:,}' if replaced else ''}."
        return go_to(request, reverse("notebook", args=[campaign_id]), told)

    intro = (
        "Zip an Obsidian vault, or any folder of Markdown files. Links, tags and pictures come with them. "
        "Folders become tags, and %%comments%% become the referee's part."
    )
    form, shown = VaultForm(posted(request), request.FILES or None), {"intro": intro, "section": "notebook"}
    return form_page(request, form, save, title="Import notes", submit="Import", context=shown)


@require_safe
def export_vault(request: HttpRequest, campaign_id: int) -> FileResponse:
    """A player's zip holds only what the player can read."""
    seat = member_seat(request, campaign_id)
    with snapshot():
        name, contents = f"{seat.campaign} notebook", _contents(seat)
        return file_download(name, lambda file: write_vault(file, contents), "zip", "application/zip")


def _contents(seat: Seat) -> Iterator[tuple[Page, str, list[str], list[tuple[str, bytes]]]]:
    aliases = defaultdict(list)
    for name in seat.campaign.former_names.filter(kind="page").order_by("pk") if seat.is_referee else ():
        aliases[name.now].append(name.was)
    illustrated = set(visible_pages(seat).exclude(pictures=None).values_list("pk", flat=True))
    for page in visible_pages(seat).order_by("pk").iterator(100):
        pictures = visible_pictures(seat, page) if page.pk in illustrated else []
        hidden = page.referee_text if seat.is_referee else ""
        yield page, hidden, aliases[page.key], [(each.name, bytes(each.content)) for each in pictures]
