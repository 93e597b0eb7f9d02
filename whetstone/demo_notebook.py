"""The sample campaign's pages and pictures. The pictures are drawn here, so that none need be shipped."""

from collections.abc import Iterable
from io import BytesIO
from random import Random
from typing import Any

from campaigns.access import Seat
from campaigns.pictures import PAGE_SIDE, PORTRAIT_SIDE, redrawn
from characters.models import Character
from characters.services.portraits import set_portrait
from notebook.services.pages import save_page
from training.services.journal import save_entry

INK, PAPER, SEA = "#24201b", "#efe6d2", "#b9c8c9"
TINCTURES = ("#9c2a1c", "#2f6238", "#35367a", "#6b4b00", "#4b2a55", "#1f5560")
ORDINARIES = (
    [(140, 50), (180, 50), (180, 270), (140, 270)],
    [(70, 120), (250, 120), (250, 165), (70, 165)],
    [(70, 190), (160, 100), (250, 190), (230, 222), (160, 152), (90, 222)],
    [(70, 50), (105, 50), (238, 205), (212, 235), (70, 80)],
)
PAGES = {
    "Saltmouth": (
        "place",
        "A harbour of forty roofs, half of them tarred boats.\n\n![[The marshes.webp|The coast, and the causeway]]\n\n"
        "- [[Mother Agnes]] takes pupils above the net loft.\n- [[Captain Roake]] drills the watch on the mole.\n"
        "- The causeway to [[The Drowned Abbey]] is dry only at a spring tide.",
        "The excise men answer to [[The Wreckers]]. Roll on [[Wandering monsters]] for a night on the causeway.",
    ),
    "Mother Agnes": (
        "person",
        "Once a nun, then a housebreaker, and now the best teacher in [[Saltmouth]]. "
        "[[Osric Vane]] owes her **one favour**, to be named.",
        "She left the abbey the night that it drowned, and she has the key to the crypt.",
    ),
    "What we found in the cave": (
        "recap",
        "We went in at low water and came out with brandy, wet silver and a map.\n\n"
        "> Somebody had lit the false lamp before we got there.\n\nAsk [[Mother Agnes]] about the bell.",
        "",
    ),
}


def write_notebook(seat: Seat, cast: Iterable[Character]) -> None:
    for title, (tags, text, hidden) in PAGES.items():
        picture = ("The marshes", _chart()) if "![[" in text else None
        values: dict[str, Any] = {
            "title": title,
            "tags": tags,
            "text": text,
            "referee_text": hidden,
            "players_write": not hidden,
        }
        save_page(seat=seat, secret=False, picture=picture, **values)
    save_page(seat=seat, title="The Wreckers", tags="faction", text="Nine families of [[Saltmouth]], and one lamp.")
    text = "Stalls on the quay at [[Saltmouth]]."
    save_entry(seat=seat, day=2, title="Market day", text=text, secret=False, repeats="week", every=2)
    for number, character in enumerate(cast):
        set_portrait(seat=seat, character_id=character.pk, content=_arms(number))


def _arms(number: int) -> bytes:
    from PIL import Image, ImageDraw

    shield = [(70, 50), (250, 50), (250, 180), (215, 235), (160, 275), (105, 235), (70, 180)]
    draw = ImageDraw.Draw(picture := Image.new("RGB", (320, 320), PAPER))
    draw.polygon(shield, fill=TINCTURES[number % len(TINCTURES)])
    draw.polygon(ORDINARIES[number % len(ORDINARIES)], fill="#e3c565")
    draw.polygon(shield, outline=INK, width=7)
    picture.save(file := BytesIO(), "PNG")
    return redrawn(file.getvalue(), PORTRAIT_SIDE, square=True)


def _chart() -> bytes:
    from PIL import Image, ImageDraw

    draw, chance = ImageDraw.Draw(picture := Image.new("RGB", (780, 280), SEA)), Random(1632)
    coast = [(250 + y // 3 + chance.randint(-18, 18), y) for y in range(0, 281, 20)]
    draw.polygon([(-5, -5), *coast, (-5, 285)], fill=PAPER, outline=INK)
    draw.regular_polygon((620, 110, 46), 7, fill=PAPER, outline=INK)
    for step in range(14):
        draw.line([(315 + 19 * step, 165 - 3 * step), (325 + 19 * step, 163 - 3 * step)], fill=INK, width=3)
    for name, x, y in (("Saltmouth", 255, 170), ("The abbey", 620, 105)):
        draw.circle((x, y), 6, fill=TINCTURES[0])
        draw.text((x, y + 12), name, fill=INK, anchor="ma", font_size=16)
    picture.save(file := BytesIO(), "PNG")
    return redrawn(file.getvalue(), PAGE_SIDE)
