from django.db import transaction
from django.utils import timezone

from campaigns.access import Seat
from campaigns.services.locking import lock_campaign
from training.models import Pace


@transaction.atomic
def set_pace(*, seat: Seat, game_days: int | None, real_days: int = 1) -> None:
    """Tie the clock to real time from today, or without `game_days` untie it. Days that are due stay due."""
    seat.require_referee()
    campaign, today = lock_campaign(seat), timezone.localdate()
    old = Pace.objects.filter(campaign=campaign).first()
    if old and (old.game_days, old.real_days) == (game_days, real_days):
        return
    Pace.objects.filter(campaign=campaign).delete()
    if game_days:
        day = max(campaign.day, old.day_on(today)) if old else campaign.day
        Pace.objects.create(campaign=campaign, real_date=today, day=day, game_days=game_days, real_days=real_days)
