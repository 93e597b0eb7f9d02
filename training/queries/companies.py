"""Sets of characters that a referee ticks in one press."""

from collections import defaultdict

from campaigns.access import Seat
from training.models import Absence
from training.queries.plans import absences_from, in_play


def companies(seat: Seat) -> list[tuple[str, list[int]]]:
    """Everyone in play, nobody, each group, and each adventure that is under way. A player has none."""
    if not seat.is_referee:
        return []
    members = dict(in_play(seat).values_list("pk", "group"))
    groups, away = defaultdict(list), defaultdict(list)
    for key, group in members.items():
        if group:
            groups[group].append(key)
    today = seat.campaign.day
    for absence in absences_from(list(members), today).filter(kind=Absence.Kind.ADVENTURE, first_day__lte=today):
        away[str(absence)].append(absence.character_id)
    return [("Everyone", list(members)), ("Nobody", []), *sorted(groups.items()), *sorted(away.items())]
