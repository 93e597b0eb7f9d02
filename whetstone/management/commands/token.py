from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.services.accounts import find_user, issue_token
from whetstone.startup import require_current


class Command(BaseCommand):
    help = "Prints a new API token for an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user")

    def handle(self, *, user: str, **options: Any) -> str:
        require_current()
        account = find_user(user)
        if account is None:
            raise CommandError(f"There is no account named “{user}”.")
        return issue_token(user=account, name="Made on the command line")
