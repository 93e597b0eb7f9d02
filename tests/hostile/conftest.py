import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from campaigns.services.accounts import issue_token
from characters.forms.procedures import ROLLS
from characters.services.recorder import open_recorder
from rules.character.facts import Change, Kind
from tests.access.world import address, all_routes, furnish, learner_of_spells
from tests.hostile.reading import body_of
from training.services.books import save_books
from training.services.investments import move_investment


def _varied_life(rulebook):
    mixes = rulebook.class_rule.per_character > 1
    paths = ("warrior", learner_of_spells(rulebook)) if mixes else ()
    skills = [key for key in ("scholarship", "medicine") if key in rulebook.procedures]
    return [
        *(Change(kind, path, 3) for path in paths for kind in (Kind.LEVEL, Kind.PEAK)),
        *([Change(Kind.OWED_DIE, "warrior:2", 1)] if mixes else []),
        *(Change(Kind.SKILL, key, 6) for key in skills),
        *([Change(Kind.BOOK, "Heraldry", 2)] if skills else []),
        Change(Kind.SPELL, "sleep", 1),
        Change(Kind.POINTS, "1", 6),
        Change(Kind.BOOST, f"{rulebook.ruleset.hardiness}:", 1),
    ]


class World:
    """The access tests' campaign, in which Osric has a little of everything, and the address of every route."""

    def __init__(self, table):
        self.table, self.values = table, furnish(table)
        table.set_options(saves="field")
        table.referee.is_staff = table.referee.is_superuser = True
        table.referee.save()
        seat, osric = table.seat(), table.osric.pk
        with open_recorder(seat) as recorder:
            recorder.record(recorder.character(osric), _varied_life(recorder.rulebook), "A varied life")
        if "scholarship" in table.rulebook.procedures:
            save_books(seat=seat, character_id=osric, topic="Heraldry", foreign=False, kept="home")
        move_investment(seat=seat, character_id=osric, name="A ship", risk="risky", copper=100)
        self.clients, self._pages = {}, {}
        for user in (table.referee, table.player):
            client = self.clients[user.username] = table.client(user)
            client.raise_request_exception = False
            client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user=user, name='Test')}"

    def addresses(self, admin_too=True):
        yield from (address(name, arguments, self.values) for name, arguments in all_routes())
        yield from (self.table.url("roll", self.table.osric, what) for what in ROLLS)
        for model in admin.site._registry if admin_too else ():
            name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            yield reverse(f"{name}_changelist")
            yield from (reverse(f"{name}_change", args=[row.pk]) for row in model.objects.all()[:1])

    def page(self, address):
        """As the referee first sees it."""
        if address not in self._pages:
            self._pages[address] = body_of(self.ask("GET", address)[0])
        return self._pages[address]

    def ask(self, method, address, data=None, who="referee", follow=False):
        """The answer and, with `follow`, any page that it leads to. Nothing is left behind."""
        client = self.clients[who]
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        with transaction.atomic():
            answers = [client.post(address, data) if method == "POST" else client.get(address, data)]
            if follow and answers[0].status_code == 302:
                answers.append(client.get(answers[0]["Location"]))
            transaction.set_rollback(True)
        client.cookies.clear()
        client.cookies.load(cookies)
        return answers


@pytest.fixture
def world(table, unrecorded):
    return World(table)


@pytest.fixture
def any_world(any_table, unrecorded):
    return World(any_table)
