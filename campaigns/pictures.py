"""Users' pictures. Only their pixels are kept, as WebP."""

from io import BytesIO
from math import ceil

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag

from rules.basics.errors import RuleError

MAX_BYTES, MAX_PIXELS = 10 * 2**20, 50_000_000
PORTRAIT_SIDE, PAGE_SIDE = 320, 2000  # pixels
TOO_BIG = "A picture is at most 10 MB and 50 megapixels."
FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def redrawn(content: bytes, side: int, *, square: bool = False) -> bytes:
    # Pillow costs a worker several megabytes, and most never see a picture.
    from PIL import Image, ImageOps

    if len(content) > MAX_BYTES:
        raise RuleError(TOO_BIG)
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as sent:
            if sent.width * sent.height > MAX_PIXELS:
                raise RuleError(TOO_BIG)
            sent.draft(None, (side, side))
            mode = "RGBA" if sent.has_transparency_data else "RGB"
            longest = ceil(side * max(sent.size) / min(sent.size)) if square else side
            # It is made small before all else, as each step holds another copy.
            small = sent if sent.mode == mode else sent.convert(mode)
            small.thumbnail((longest, longest))
            picture = ImageOps.exif_transpose(small)
    except Image.DecompressionBombError:
        raise RuleError(TOO_BIG) from None
    except (OSError, ValueError, SyntaxError):
        raise RuleError("That is no PNG, JPEG, GIF or WebP picture, or it is damaged.") from None
    if square:
        # A face is nearer the top than the middle.
        picture = ImageOps.fit(picture, (min(side, *picture.size),) * 2, centering=(0.5, 0.2))
    picture.info.clear()
    picture.save(stored := BytesIO(), "WEBP", quality=82, method=2)
    return stored.getvalue()


def is_stored_picture(content: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(BytesIO(content), formats=["WEBP"]) as picture:
            return max(picture.size) <= PAGE_SIDE and not {"exif", "xmp"} & picture.info.keys()
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def picture_response(request: HttpRequest, content: bytes) -> HttpResponse:
    """The browser asks again each time, as the picture may have become a secret."""
    response = HttpResponse(content, content_type="image/webp")
    set_response_etag(response)
    return get_conditional_response(request, etag=response["ETag"], response=response) or response
