"""One search. Pages go through the database's full-text index; the rest are few or short, and are read each time."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from django.db import connection
from django.db.models import Case, Q, QuerySet, When
from django.db.models.expressions import RawSQL
from django.utils.safestring import SafeString

from campaigns.access import Seat
from campaigns.prose import WORD, folded, name_key, without_brackets, words_in
from characters.models import Item
from characters.queries.holders import visible_holders
from characters.queries.sheets import visible_characters
from notebook.models import Page
from notebook.queries.names import Named, named_pages, other_names
from notebook.queries.pages import visible_pages
from training.queries.expeditions import visible_expeditions
from training.queries.forecasts import journal_entries

MOST_HITS, MOST_WORDS, MOST_COMPLETIONS = 30, 8, 8
AROUND = 70  # characters on each side of a match
_MARKUP = re.compile(r"[*_`#>|]+")


class Hit(NamedTuple):
    kind: str
    title: str
    url: str
    text: str  # what else of it was searched


class Question:
    """Every word of it must start a word of what is found."""

    def __init__(self, typed: str) -> None:
        self.key, self.words = name_key(typed[:200]), words_in(typed[:200])[:MOST_WORDS]
        self._starts = [re.compile(rf"{word}(?<![^\W_]{word})") for word in self.words]

    def fits(self, text: str) -> bool:
        plain = folded(text)
        return all(start.search(plain) for start in self._starts)

    def rank(self, title: str) -> int:
        key = name_key(title)
        return 0 if key == self.key else 1 if key.startswith(self.key) else 2 if self.fits(title) else 3

    def marked(self, text: str) -> SafeString:
        """As markup, with the matching words marked."""
        pieces, starts = re.split(f"({WORD.pattern})", text), tuple(self.words)
        drawn = (f"<mark>{escape(each)}</mark>" if folded(each).startswith(starts) else escape(each) for each in pieces)
        return SafeString("".join(drawn))

    def excerpt(self, text: str) -> str:
        """Around the first match."""
        line = next((each for each in text.splitlines() if self._first_in(each) is not None), text[: 3 * AROUND])
        line = " ".join(_MARKUP.sub("", without_brackets(line)).split())
        # Folding changes a text's length a little, and the cut falls between words anyway.
        start = max(0, (self._first_in(line) or 0) * len(line) // (len(folded(line)) or 1) - AROUND)
        start, end = line.rfind(" ", max(0, start - AROUND), start) + 1 or start, start + 3 * AROUND
        return f"{'…' if start else ''}{line[start:end]}{'…' if end < len(line) else ''}"

    def _first_in(self, text: str) -> int | None:
        plain = folded(text)
        return min((found.start() for start in self._starts if (found := start.search(plain))), default=None)


def search(seat: Seat, question: Question) -> list[Hit]:
    """Best first: the very name, names that start so, names with the words, and then texts. One more than is shown."""
    if not question.words:
        return []
    hits = [*_pages(seat, question), *_others(seat, question), *_gear(seat, question)]
    return sorted(hits, key=lambda hit: question.rank(hit.title))[: MOST_HITS + 1]


def completions(seat: Seat, question: Question) -> list[Named]:
    pages = visible_pages(seat).filter(_in_the_title(question.words))
    ranked = pages.order_by(_by_name(question), "-saved")[:MOST_COMPLETIONS]
    found = [*named_pages(seat, ranked), *(each for each in other_names(seat) if question.fits(each.title))]
    return sorted(found, key=lambda each: question.rank(each.title))[:MOST_COMPLETIONS]


def pages_with(seat: Seat, words: Sequence[str]) -> QuerySet[Page]:
    """Words hold only letters and digits, so none needs escaping in either query language."""
    column = "known" if seat.is_referee else "told"
    if connection.vendor == "sqlite":
        asked = " AND ".join(f'{column}:"{word}"*' for word in words)
        matches = "SELECT rowid FROM notebook_words WHERE notebook_words MATCH %s"
    else:
        asked = " & ".join(f"'{word}':*" for word in words)
        matches = f"SELECT page_id FROM notebook_wording WHERE {column}_words @@ %s::tsquery"
    return visible_pages(seat).filter(pk__in=RawSQL(matches, [asked]))


def _in_the_title(words: Sequence[str]) -> Q:
    return Q(*(Q(wording__heading__contains=f" {word}") for word in words))


def _by_name(question: Question) -> Case:
    titled = [When(_in_the_title(question.words), then=2)] if question.words else []
    return Case(When(key=question.key, then=0), When(key__startswith=question.key, then=1), *titled, default=3)


def _pages(seat: Seat, question: Question) -> Iterator[Hit]:
    best = pages_with(seat, question.words).order_by(_by_name(question), "-saved", "-pk")[: MOST_HITS + 1]
    ids = list(best.values_list("pk", flat=True))
    loaded = visible_pages(seat).in_bulk(ids)
    for page in (loaded[pk] for pk in ids if pk in loaded):
        parts = page.text, page.referee_text if seat.is_referee else "", ", ".join(page.tag_list)
        yield Hit("page", page.title, page.get_absolute_url(), "\n".join(filter(None, parts)))


def _others(seat: Seat, question: Question) -> Iterator[Hit]:
    notes = ["notes", "referee_notes"] if seat.is_referee else ["notes"]
    texts = {("character", pk): "\n".join(own) for pk, *own in visible_characters(seat).values_list("pk", *notes)}
    texts |= {("expedition", pk): recap for pk, recap in visible_expeditions(seat).values_list("pk", "recap")}
    named = list(other_names(seat))
    for pk, title, text in journal_entries(seat).order_by("-day").values_list("pk", "title", "text"):
        named.append(Named("journal", title, seat.campaign.pk, pk))
        texts["journal", pk] = text
    with_texts = ((each, texts.get((each.kind, each.id), "")) for each in named)
    found = [(each, text) for each, text in with_texts if question.fits(f"{each.title}\n{text}")]
    for each, text in sorted(found, key=lambda pair: question.rank(pair[0].title))[: MOST_HITS + 1]:
        yield Hit(each.kind, each.title, each.url, text)


def _gear(seat: Seat, question: Question) -> Iterator[Hit]:
    holders = Q(character__in=visible_characters(seat).order_by()) | Q(character__in=visible_holders(seat).order_by())
    items = Item.objects.filter(holders, character__campaign=seat.campaign)
    names = [name for name in items.values_list("name", flat=True).distinct() if question.fits(name)]
    best = sorted(names, key=question.rank)[: MOST_HITS + 1]
    for item in items.filter(name__in=best).select_related("character").order_by("name", "pk")[: MOST_HITS + 1]:
        yield Hit("gear", item.name, item.character.get_absolute_url(), f"{item.character} has {item.quantity:,}.")
