"""A press happens once: a write's key and answer are stored in its transaction, and a repeat gets that answer."""

import hashlib
import json
import secrets
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.messages.storage.base import Message
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse

from campaigns.middleware import refuse, turn_away
from campaigns.models import User
from campaigns.pages import CSRF_FIELD, KEY_FIELD, is_api
from campaigns.services.accounts import BY_PASSWORD, token_user
from campaigns.services.presses import PressKey, claim_press, keep_answer, release_press
from campaigns.waiting import Busy, refuse_during_long_work
from rules.basics.errors import RuleError

KEY_HEADER = "Idempotency-Key"
LONGEST_KEY = 255
READING = ("GET", "HEAD", "OPTIONS")
_CSRF_INPUT = f'<input type="hidden" name="{CSRF_FIELD}"'.encode()


class PressMiddleware:
    """Comes last, so that a press has passed the checks of sign-in and CSRF before it is looked up."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with _Press(request) as press:
            request.press = press  # type: ignore[attr-defined]
            response = self.get_response(request)
            press.finish(response)
        return _with_fresh_key(response)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        press: _Press = request.press  # type: ignore[attr-defined]
        try:
            key = _key_of(request)
            if connection.vendor == "sqlite" and _writes(request):
                refuse_during_long_work()
            return press.begin(key) if key else None
        except Busy as busy:
            return turn_away(request, busy)
        except RuleError as error:
            return refuse(request, error)


class _Press(ExitStack):
    """Holds one transaction open from before the view until its answer is stored."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__()
        self.request = request
        self.claimed: PressKey | None = None
        self.by_visitor = self.wrote = False

    def begin(self, key: PressKey) -> HttpResponse | None:
        self.enter_context(transaction.atomic())
        if first_answer := claim_press(key):
            return self._repeat(first_answer)
        self.claimed, self.by_visitor = key, not is_api(self.request) and self.request.user.is_anonymous
        self.enter_context(connection.execute_wrapper(self._note_writes))
        return None

    def finish(self, response: HttpResponse) -> None:
        if not self.claimed:
            return
        if response.status_code >= 500:
            transaction.set_rollback(True)
            self._new_notices().clear()
        elif response.status_code < 400 and (self.wrote or self.request.session.modified):
            keep_answer(self.claimed, self._packed(response))
        else:
            release_press(self.claimed)

    def _note_writes(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        self.wrote = self.wrote or sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *rest)

    def _new_notices(self) -> list[Message]:
        notices: list[Message] = messages.get_messages(self.request)._queued_messages  # type: ignore[union-attr]
        return notices

    def _packed(self, response: HttpResponse) -> bytes:
        user = self.request.user
        head = {
            "status": response.status_code,
            "headers": dict(response.headers),
            "notices": [(notice.level, str(notice)) for notice in self._new_notices()],
        }
        if self.by_visitor and isinstance(user, User):
            head["signed_in"] = user.pk, user.get_session_auth_hash()
        return json.dumps(head).encode() + b"\n" + response.content

    def _repeat(self, packed: bytes) -> HttpResponse:
        line, _, content = packed.partition(b"\n")
        head = json.loads(line)
        for level, text in head["notices"]:
            if Message(level, text) not in messages.get_messages(self.request):
                messages.add_message(self.request, level, text)
        if "signed_in" in head:
            self._sign_in_again(*head["signed_in"])
        return HttpResponse(content, status=head["status"], headers=head["headers"] | {"Idempotent-Replayed": "true"})

    def _sign_in_again(self, user_id: int, password_mark: str) -> None:
        """The first press made an account or its password, and its cookie was lost with its answer."""
        user = User.objects.filter(pk=user_id, is_active=True).first()
        if user and user.get_session_auth_hash() == password_mark:
            login(self.request, user, BY_PASSWORD)


def _writes(request: HttpRequest) -> bool:
    return request.method not in READING and (is_api(request) or "preview" not in request.POST)


def _key_of(request: HttpRequest) -> PressKey | None:
    # Signing in twice does no harm, and on SQLite every other write would wait for the password's hash.
    if request.method in READING or request.path == settings.LOGIN_URL:
        return None
    return _api_key(request) if is_api(request) else _form_key(request)


def _api_key(request: HttpRequest) -> PressKey | None:
    key = request.headers.get(KEY_HEADER)
    user = token_user(request.headers.get("Authorization", "").partition(" ")[2]) if key else None
    if not key or not user:
        return None
    if len(key) > LONGEST_KEY:
        raise RuleError(f"An {KEY_HEADER} has at most {LONGEST_KEY} characters.")
    asked = _hashed(request.method, request.get_full_path(), hashlib.sha256(request.body).hexdigest())
    return PressKey(_hashed(user.pk, key), asked)


def _form_key(request: HttpRequest) -> PressKey | None:
    """All of a page's forms share its key, so what was asked is part of what makes a press the same."""
    key = request.headers.get(KEY_HEADER) or request.POST.get(KEY_FIELD)
    if KEY_FIELD in request.POST:
        # Some views pass on all that they were sent.
        without_key = request.POST.copy()
        del without_key[KEY_FIELD]
        request.POST = without_key  # type: ignore[assignment]
    if not key or "preview" in request.POST:
        return None
    fields = sorted(field for field in request.POST.lists() if field[0] != CSRF_FIELD)
    files = [(name, _file_digest(file)) for name, chosen in request.FILES.lists() for file in chosen]
    asked = _hashed(request.get_full_path(), fields, files)
    return PressKey(_hashed(request.user.pk, key, asked.hex()), asked)


def _file_digest(file: Any) -> str:
    digest = hashlib.file_digest(file.file, "sha256").hexdigest()
    file.seek(0)
    return digest


def _hashed(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()


def _with_fresh_key(response: HttpResponse) -> HttpResponse:
    """Put in on the way out, so that no template can forget it and no cached page can repeat it."""
    if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
        field = f'<input type="hidden" name="{KEY_FIELD}" value="{secrets.token_urlsafe(16)}">'
        response.content = response.content.replace(_CSRF_INPUT, field.encode() + _CSRF_INPUT)
    return response
