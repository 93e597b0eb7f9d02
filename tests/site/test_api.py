import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from campaigns.services.accounts import issue_token
from rules.basics.dice import ScriptedDice
from tests.site.played import play
from training.services.tutors import save_tutor


class Api:
    def __init__(self, table, user):
        self.headers = {"Authorization": f"Bearer {issue_token(user=user, name='Test')}"}
        self.client, self.root = Client(enforce_csrf_checks=True, headers=self.headers), table.url("api:get_campaign")

    def get(self, path):
        return self.client.get(self.root + path).json()

    def post(self, path, **body):
        return self.client.post(self.root + path, body, content_type="application/json")

    def delete(self, path):
        return self.client.delete(self.root + path)


@pytest.fixture
def referee(table):
    return Api(table, table.referee)


def test_activities_are_listed_quoted_booked_and_logged(lotfp_table, monkeypatch):
    table, api = lotfp_table, Api(lotfp_table, lotfp_table.referee)
    monkeypatch.setattr("whetstone.api.turns.RandomDice", lambda: ScriptedDice([1, 1, 1]))
    ysolde = f"/characters/{table.add('Ysolde', {'magic_user': 3}, silver=900).pk}"
    save_tutor(seat=table.seat(), name="The chantry", kind="library", worth=20_000)
    goals = {each["title"]: each for each in api.get(f"{ysolde}/goals")}
    outcomes = [(each["text"], round(each["chance"], 4)) for each in goals["Gather rumours"]["outcomes"]]
    assert outcomes == [("Nothing worth hearing", 0.2778), ("A rumour", 0.4444), ("Two rumours", 0.2778)]
    research, [library] = goals["Research a spell"], api.get("/tutors")
    assert (research["closed"], research["asks"], library["worth"]) == ("", ["spells", "days"], 20_000)
    assert "Choose a spell" in api.post(f"{ysolde}/orders", goal=research["goal"]).json()["detail"]

    order = {"goal": research["goal"], "tome_id": library["id"], "particulars": {"spells": ["web"]}}
    stays = api.post(f"{ysolde}/quotes", **order).json()["stays"]
    assert [(each["days"], each["cost"]) for each in stays if each["cheapest"]] == [(27, 6750)]
    assert not api.get("/orders")
    assert api.post(f"{ysolde}/orders", **order).json()["particulars"] == {"spells": ["web"], "days": 27}
    [attempt] = api.post("/turns", from_day=0, days=27).json()["attempts"]
    assert (attempt["outcome"], attempt["effects"], attempt["faces"]) == ("The work succeeds", "Learnt Web", [])


def test_a_bot_books_rolls_and_undoes_a_week(table, referee, monkeypatch):
    monkeypatch.setattr("whetstone.api.turns.RandomDice", lambda: ScriptedDice([3, 4, 2, 4]))
    osric = table.add(skills={"stealth": 3})
    [listed] = referee.client.get("/api/v1/campaigns").json()
    assert listed.items() >= {"id": table.campaign.pk, "name": "The Salt Marches", "day": 0}.items()
    assert referee.post(f"/characters/{osric.pk}/orders", goal="skill:stealth", stop_level=5).status_code == 201
    [forecast] = referee.get(f"/characters/{osric.pk}/forecasts?weeks=4")
    assert (round(forecast["by_week"][3], 4), round(forecast["mean_weeks"], 2)) == (0.2633, 8.83)

    rolled = referee.post("/turns", from_day=0, days=7)
    [attempt] = rolled.json()["attempts"]
    assert (rolled.status_code, rolled.json()["day"]) == (201, 7)
    expected = {
        "character": "Osric Vane",
        "goal": "skill:stealth",
        "faces": [3, 4, 2, 4],
        "target": 13,
        "success": True,
    }
    assert attempt.items() >= expected.items()
    assert referee.post("/turns", from_day=0, days=7).status_code == 409
    assert referee.get("/characters")[0]["skills"]["Stealth"] == 4

    assert referee.delete(f"/turns/latest?id={rolled.json()['id'] + 1}").status_code == 409
    assert referee.delete(f"/turns/latest?id={rolled.json()['id']}").json()["day"] == 0
    assert referee.get("/characters")[0]["skills"]["Stealth"] == 3
    assert referee.get("/log")["items"] == [attempt | {"voided": True}]


def test_a_players_order_is_a_request_and_grants_no_bonus(table, referee):
    orders, player = f"/characters/{table.add(owner=table.player).pk}/orders", Api(table, table.player)
    assert "Only a referee" in player.post(orders, goal="skill:climb", bonus=5, bonus_reason="Luck").json()["detail"]
    asked = player.post(orders, goal="skill:climb", stop_attempts=2).json()
    assert asked["state"] == "requested"
    referee.post(f"/orders/{asked['id']}/approval")
    assert player.get("/orders") == [asked | {"state": "active"}]
    player.delete(f"/orders/{asked['id']}")
    assert player.get("/orders") == []


def test_a_session_or_an_inactive_accounts_token_is_no_way_in(table, referee):
    assert table.client().get("/api/v1/campaigns").status_code == 401
    table.referee.is_active = False
    table.referee.save()
    assert referee.client.get("/api/v1/campaigns").status_code == 401


def test_a_malformed_turn_names_its_cause(referee):
    for body, cause in (
        ({"days": 7}, "from_day"),
        ({"from_day": 0, "days": 3661}, "3660"),
        ({"from_day": 0, "day": 1}, "day:"),
    ):
        response = referee.post("/turns", **body)
        assert (response.status_code, cause in response.json()["detail"]) == (422, True)
    assert referee.get("")["day"] == 0


def test_a_refusal_outside_any_route_is_json_too(referee):
    assert "nothing here" in referee.get("/nowhere")["detail"]
    assert "null character" in referee.get("/log?goal=%00")["detail"]


def test_the_log_is_paged_and_listings_scale(table, referee):
    play(table)
    whole, first = referee.get("/log"), referee.get("/log?limit=2")
    assert whole["next_before"] is None
    assert first["items"] + referee.get(f"/log?before={first['next_before']}")["items"] == whole["items"]
    assert [(each["name"], each["hp"]) for each in referee.get("/listings?q=ogre&hd=4")] == [("Ogre", 18)]
    assert [each["name"] for each in Api(table, table.player).get("/listings")] == ["Brigand", "Wolf"]


def test_sheets_take_the_same_queries_for_any_party(table, referee):
    counts = []
    for _ in range(2):
        for _ in range(5):
            table.add()
        with CaptureQueriesContext(connection) as queries:
            referee.get("/characters")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.fixture
def schema(db):
    # As Django's own test client does, so that a request leaves the test's transaction open.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_generated_requests_get_documented_answers(table, referee, schema):
    play(table)
    real = {"campaign_id": table.campaign.pk, "character_id": table.osric.pk}
    for operation in (result.ok() for result in schema.get_all_operations()):

        @settings(max_examples=6, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def answers(case):
            case.path_parameters |= {name: real[name] for name in real.keys() & case.path_parameters.keys()}
            with transaction.atomic():
                checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
                case.call_and_validate(headers=referee.headers | {"Accept-Encoding": "identity"}, checks=checks)
                transaction.set_rollback(True)

        answers()


def test_a_bx_campaign_is_served_in_its_own_terms(bx_table):
    bx_table.set_options(advancement="levels", descending_armour=True)
    thief, bot = bx_table.add(silver=30), Api(bx_table, bx_table.referee)
    campaign, sheet = bot.get(""), bot.get(f"/characters/{thief.pk}")
    assert (campaign["ruleset"], campaign["main_coin"], campaign["coins"]["gp"]) == ("bx", "gp", 100)
    assert (sheet["gold"], sheet["copper"], sheet["armour_class"], sheet["skills"]["Open Locks"]) == (30, 3000, 11, 15)
    assert (sheet["saves"]["death"], "silver" in sheet) == (13, False)
    open_goals = [goal["goal"] for goal in bot.get(f"/characters/{thief.pk}/goals") if not goal["closed"]]
    assert [goal for goal in open_goals if not goal.startswith("activity:")] == ["class:thief"]
    assert bot.post(f"/characters/{thief.pk}/orders", goal="class:thief").status_code == 201
    [attempt] = bot.post("/turns", from_day=0, days=28).json()["attempts"]
    assert (attempt["dice"], attempt["target"], attempt["success"]) == ("2d6", 13, True)
    assert bot.get(f"/characters/{thief.pk}")["skills"]["Open Locks"] == 20
    assert bot.delete("/turns/latest").status_code == 200
