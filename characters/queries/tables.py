"""Which rows of a campaign's tables are struck. It follows from the standing rolls, so undo gives a row back."""

from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Turn
from characters.models import Character, Roll
from characters.queries.rulebook import rulebook_of
from rules.basics.dice import parse_expression
from rules.tables.draws import Standing, Struck, struck_by


def draws_in(campaign: Campaign) -> QuerySet[Roll]:
    return Roll.objects.filter(~Q(drawn=""), campaign=campaign, voided=False)


def struck_rows(campaign: Campaign, apart_from: Q | None = None) -> Struck:
    """Costs no query unless a table that strikes has rows."""
    striking = Q()
    for table in rulebook_of(campaign).random_tables.values():
        if table.strikes and table.rows:
            striking |= Q(drawn__startswith=f"{table.key}:")
    if not striking:
        return Struck()
    log = draws_in(campaign).filter(striking).exclude(apart_from or Q())
    return Struck(struck_by(log.order_by("pk").values_list("kind", "drawn")))


def struck_before(campaign: Campaign, turn: Turn, character: Character) -> Struck:
    """For one character to live through a turn again. What anyone else has drawn stays theirs."""
    own = Q(turn=turn, character=character)
    draws = draws_in(campaign).filter(own)
    standing = {(roll.day, roll.subject): Standing(roll.drawn, parse_expression(roll.dice)) for roll in draws}
    return Struck(struck_rows(campaign, own).marks, standing, complete=True)
