import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.db.models import F

from campaigns.models import ApiToken, Campaign, User, new_token
from rules.basics.errors import RuleError

MAX_TOKENS = 50
BY_PASSWORD = "django.contrib.auth.backends.ModelBackend"


def find_user(name: str) -> User | None:
    """In any letter case, unless two accounts differ by that alone."""
    return User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()


def user_or_new(name: str) -> tuple[User, str]:
    """The account and, if it had to be made, its random password."""
    if user := find_user(name):
        return user, ""
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise RuleError(f"“{name[:40]}” cannot be a username: use letters, digits and @.+-_ only.") from None
    password = secrets.token_urlsafe(12)
    return User.objects.create_user(name, password=password), password


def show_new_name(user: User) -> None:
    """Pages name people, and are redrawn only for a new revision."""
    Campaign.objects.filter(memberships__user=user).update(revision=F("revision") + 1)


def issue_token(*, user: User, name: str) -> str:
    """Returns the token itself, which is stored only as a hash."""
    if user.api_tokens.count() >= MAX_TOKENS:
        raise RuleError(f"An account has at most {MAX_TOKENS} tokens. Revoke one on the account page first.")
    token = f"wst_{new_token()}"
    ApiToken.objects.create(user=user, name=name, digest=_digest(token))
    return token


def token_user(token: str) -> User | None:
    return User.objects.filter(api_tokens__digest=_digest(token), is_active=True).first()


def _digest(token: str) -> str:
    # A token is random and long, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()
