from contextlib import ExitStack, contextmanager
from http.cookies import SimpleCookie
from unittest import mock

from django.db import transaction
from django.http import QueryDict
from django.test import Client

from campaigns.services.accounts import issue_token


def methods(url):
    return ("GET", "POST", "DELETE") if url.startswith("/api/") else ("GET", "POST")


def asker(table, who):
    """Makes requests as one member of the cast. Each leaves nothing behind, in the database or in the cookies."""
    client, bearer = Client(), {}
    if who != "visitor":
        client.force_login(getattr(table, who))
        bearer["Authorization"] = f"Bearer {issue_token(user=getattr(table, who), name='Test')}"
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}

    def ask(method, url, **headers):
        client.cookies = SimpleCookie(cookies)
        with transaction.atomic():
            response = client.generic(method, url, headers=bearer if url.startswith("/api/") else headers)
            response.body = b"".join(response) if response.streaming else response.content
            transaction.set_rollback(True)
        return response

    return ask


@contextmanager
def names_read():
    """Whatever a view looks up in its query or its form data, whether or not a page offers it."""
    names = set()

    def noting(method):
        def look_up(data, name, *rest):
            names.add(name)
            return method(data, name, *rest)

        return look_up

    with ExitStack() as stack:
        for name in ("__getitem__", "__contains__", "getlist"):
            stack.enter_context(mock.patch.object(QueryDict, name, noting(getattr(QueryDict, name))))
        yield names
