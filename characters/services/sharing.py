from django.db import transaction

from campaigns.access import Seat
from campaigns.models import new_token
from campaigns.services.locking import lock_campaign
from characters.access import played_character
from rules.basics.errors import RuleError


@transaction.atomic
def share_sheet(*, seat: Seat, character_id: int) -> None:
    """A link that is already out stays as it is."""
    lock_campaign(seat)
    character = played_character(seat, character_id)
    if character.unseen:
        raise RuleError(f"{character} is {'hidden' if character.hidden else 'not yet approved'}, so cannot be shared.")
    character.share_token = character.share_token or new_token()
    character.save(update_fields=["share_token"])


@transaction.atomic
def revoke_share(*, seat: Seat, character_id: int) -> None:
    lock_campaign(seat)
    character = played_character(seat, character_id)
    character.share_token = ""
    character.save(update_fields=["share_token"])
