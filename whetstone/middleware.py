from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from whetstone.archive.document import MAX_BYTES, TOO_BIG
from whetstone.views.errors import error_page

Handler = Callable[[HttpRequest], HttpResponse]

# The biggest upload, and room for the form around it.
MAX_REQUEST_BYTES = MAX_BYTES + 2**20


def refuse_huge_requests(get_response: Handler) -> Handler:
    """Django sets no limit on an upload, and would write it to disk before anyone has signed in."""

    def guard(request: HttpRequest) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_REQUEST_BYTES:
            return error_page(request, 413, "That file is too big", TOO_BIG)
        return get_response(request)

    return guard
