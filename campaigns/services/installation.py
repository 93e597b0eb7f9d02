import secrets

from django.db import transaction

from campaigns.models import Installation, User, new_token
from rules.basics.errors import Conflict


def open_installation() -> Installation:
    """The site's kept secret key, and a set-up token for as long as the site has no admin."""
    Installation.objects.get_or_create(pk=1, defaults={"secret_key": secrets.token_urlsafe(50)})
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        Installation.objects.update(setup_token="")
    else:
        Installation.objects.filter(setup_token="").update(setup_token=new_token())
    return Installation.objects.get()


def setup_is_open(token: str) -> bool:
    return Installation.objects.filter(setup_token=token).exists()


@transaction.atomic
def make_first_admin(*, token: str, user: User) -> None:
    if not Installation.objects.filter(setup_token=token).update(setup_token=""):
        raise Conflict("This set-up link has just been used. Sign in instead.")
    user.is_superuser = user.is_staff = True
    user.save()
