from collections import defaultdict
from collections.abc import Iterator

from campaigns.models import Campaign
from notebook.models import Mention
from notebook.queries.pages import mentions_of, wording_of


def notebook_faults(campaign: Campaign) -> Iterator[str]:
    """The search and "mentioned in" go by an index, which must say what the pages say."""
    indexed = defaultdict(set)
    for page_id, key, secret in Mention.objects.filter(page__campaign=campaign).values_list("page", "key", "secret"):
        indexed[page_id].add((key, secret))
    for page in campaign.pages.select_related("wording").iterator(100):
        stored = getattr(page, "wording", None)
        words, links = wording_of(page), {(each.key, each.secret) for each in mentions_of(page)}
        same = stored and (stored.heading, stored.known, stored.told) == (words.heading, words.known, words.told)
        if not same or links != indexed[page.pk]:
            yield f"the index of the page “{page}” is out of date. Saving the page renews it."
