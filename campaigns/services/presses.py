"""Keeping a write's answer under its key. Call these inside the write's own transaction."""

import hashlib
import hmac
import zlib
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from campaigns.models import Press
from rules.basics.errors import RuleError

KEPT_FOR = timedelta(days=1)


@dataclass(frozen=True)
class PressKey:
    secret: bytes  # the key as sent, and whose it is
    asked: bytes

    @property
    def digest(self) -> str:
        return hmac.new(self.secret, b"press", "sha256").hexdigest()

    @property
    def fingerprint(self) -> str:
        return hmac.new(self.secret, self.asked, "sha256").hexdigest()

    def mask(self, data: bytes) -> bytes:
        """Its own inverse. An answer may hold a new token or a reset link, so only the key's holder can read it."""
        stream = hashlib.shake_256(self.secret).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def claim_press(key: PressKey) -> bytes | None:
    """The first answer, or None if this is the first press. A twin that is under way is waited for."""
    press, first = Press.objects.get_or_create(pk=key.digest, defaults={"fingerprint": key.fingerprint})
    if first:
        return None
    if press.fingerprint != key.fingerprint:
        raise RuleError("That Idempotency-Key was used for a different request. Give each request a key of its own.")
    return zlib.decompress(key.mask(bytes(press.sealed_answer)))


def keep_answer(key: PressKey, answer: bytes) -> None:
    Press.objects.filter(pk=key.digest).update(sealed_answer=key.mask(zlib.compress(answer, 1)))
    Press.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()


def release_press(key: PressKey) -> None:
    Press.objects.filter(pk=key.digest).delete()
