"""Export and import in the browser."""

import io
from typing import Any

from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from campaigns.access import member_seat, referee_seat, signed_in
from campaigns.downloads import file_download
from campaigns.pages import form_page, go_to, posted
from campaigns.waiting import long_work
from characters.access import played_character
from rules.basics.errors import Conflict, RuleError
from whetstone.archive import export, importing
from whetstone.archive.backup import write_backup
from whetstone.archive.parts import CAMPAIGN_PARTS
from whetstone.forms.transfer import UploadForm

HELD_SALT = "held character"


def export_campaign(request: HttpRequest, campaign_id: int) -> FileResponse:
    seat = referee_seat(request, campaign_id)
    return file_download(seat.campaign.name, lambda file: export.export_campaign(campaign_id, file))


def export_character(request: HttpRequest, campaign_id: int, character_id: int) -> FileResponse:
    seat = member_seat(request, campaign_id)
    character = played_character(seat, character_id)
    return file_download(character.name, lambda file: export.export_character(seat, character_id, file))


@require_safe
def download_backup(request: HttpRequest) -> FileResponse:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("A backup holds every account and campaign, so it is for site admins.")
    return file_download(f"whetstone {timezone.now():%Y-%m-%d}", write_backup, "backup", "application/octet-stream")


def import_campaign(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> HttpResponse:
        user, stages = signed_in(request), set()
        with long_work("import", 0, user) as tell:

            def progress(stage: str, rows: int) -> None:
                stages.add(stage)
                tell(len(stages) / (2 * len(CAMPAIGN_PARTS)))  # each part is checked, and then stored

            campaign = importing.import_campaign(user=user, file=data["file"], progress=progress)
        return go_to(request, campaign.get_absolute_url(), f"{campaign} is imported. Invite its players from Settings.")

    intro = "It becomes a new campaign, with you as its referee and only member. Nothing is overwritten."
    form = UploadForm(posted(request), request.FILES or None)
    return form_page(request, form, save, title="Import a campaign", submit="Import", context={"intro": intro})


def import_character(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = referee_seat(request, campaign_id)

    def admit(content: bytes, as_copy: bool) -> HttpResponse:
        character = importing.import_character(seat=seat, file=io.BytesIO(content), as_copy=as_copy)
        return go_to(request, character.get_absolute_url(), f"{character} has joined {seat.campaign}.")

    def save(data: dict[str, Any]) -> HttpResponse:
        content = data["file"].read()
        try:
            return admit(content, as_copy=False)
        except Conflict as clash:
            # A browser cannot be made to pick the file again, so the offer of a copy carries it.
            held = signing.dumps(content.decode("latin-1"), salt=HELD_SALT, compress=True)
            shown = {"title": "That name is taken", "clash": clash, "held": held}
            return render(request, "campaigns/copy_character.html", shown, status=409)

    if "held" in request.POST:
        return admit(_held_file(request.POST["held"]), as_copy=True)
    intro = "The sheet, gear and history come along, redated to end today. Orders and the player stay behind."
    form = UploadForm(posted(request), request.FILES or None)
    return form_page(request, form, save, title="Import a character", submit="Import", context={"intro": intro})


def _held_file(held: str) -> bytes:
    try:
        return str(signing.loads(held, salt=HELD_SALT)).encode("latin-1")
    except signing.BadSignature:
        raise RuleError("The file was lost on the way. Choose it again.") from None
