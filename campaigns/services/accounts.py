import hashlib

from campaigns.models import ApiToken, User, new_token
from rules.errors import RuleError

MAX_TOKENS = 50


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
