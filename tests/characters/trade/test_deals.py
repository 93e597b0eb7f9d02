import pytest
from django.core.exceptions import PermissionDenied

from campaigns.services.accounts import issue_token
from characters.models import Character, Fact
from characters.queries.gear import gear_of
from characters.queries.holders import belongings, party_holder
from characters.services import trade
from characters.services.gear import add_item, use_up_one
from characters.services.purse import spend_money
from characters.services.recorder import Unconfirmed
from characters.services.taking_back import take_back_act
from rules.basics.dice import ScriptedDice
from rules.basics.errors import RuleError
from rules.character.gear import armour_figures, load_of
from rules.character.trade import ware_named
from tests.hostile.reading import Page
from tests.training.steps import agnes, book, osric, roll
from training.services.orders import pay_fee_from_fund
from whetstone.verification import faults_in


def buy(table, who, market="city", user=None, **wares):
    basket = {ware_named(table.rulebook, name).key: count for name, count in wares.items()}
    return trade.buy(seat=table.seat(user), character_id=who.pk, basket=basket, market=market).total


def held(holder):
    return {item.name: item.quantity for item in holder.items.all()}


def line(holder, name):
    return holder.items.get(name=name).pk


def take_back(table, holder, agreed=0):
    fact = holder.facts.filter(voided=False).exclude(deal="").latest("pk")
    take_back_act(seat=table.seat(), character_id=holder.pk, fact_id=fact.pk, agreed=agreed)


@pytest.fixture(autouse=True)
def sound_afterwards(request):
    name = next(name for name in ("table", "lotfp_table", "bx_table") if name in request.fixturenames)
    table = request.getfixturevalue(name)
    yield
    if "faults" not in request.node.name:
        assert not list(faults_in(table.campaign.pk))


def test_what_is_bought_works_at_once_and_joins_its_line(lotfp_table):
    table, who = lotfp_table, osric(lotfp_table, silver=200)
    before = armour_figures(table.sheet(who), [])["armour_class"].value
    assert (buy(table, who, Chain=1, Sword=1, Torch=3), buy(table, who, Torch=2)) == (1203, 2)
    assert (held(who), table.sheet(who).purse) == ({"Chain": 1, "Sword": 1, "Torch": 5}, 795)
    assert armour_figures(table.sheet(who), gear_of(who))["armour_class"].value == before + 4
    assert who.items.get(name="Sword").damage == "1d8"


def test_a_pack_is_opened_and_sells_by_the_piece(bx_table):
    who = bx_table.add(levels={"fighter": 1}, silver=100)
    assert (buy(bx_table, who, Torches=2), held(who)) == (200, {"Torch": 12})
    assert trade.sell(seat=bx_table.seat(), seller=who.pk, items={line(who, "Torch"): 6}) == 50


def test_prices_go_by_market_and_scale_and_the_shop_can_close(lotfp_table):
    table, who = lotfp_table, osric(lotfp_table, silver=2000)
    assert buy(table, who, "rural", Sword=1) == 500
    with pytest.raises(RuleError, match="Plate is not sold in the country"):
        buy(table, who, "rural", Plate=1)
    table.set_options(price_percent=150, shop="rural")
    with pytest.raises(RuleError, match="only in the country"):
        buy(table, who, user=table.player, Sword=1)
    table.set_options(shop="closed")
    assert "closed the shop" in table.client(table.player).get(table.url("shop", who)).text
    assert buy(table, who, Sword=1) == 300


def test_a_short_purse_buys_nothing(table):
    who = osric(table, silver=10)
    with pytest.raises(RuleError, match="has 10 sp, and cannot pay 20 sp 1 cp"):
        buy(table, who, Sword=1, Torch=1)
    assert held(who) == {}


def test_a_bargain_holds_for_one_purchase_and_a_failure_for_the_day(table):
    who = osric(table)

    def bargain(*faces):
        trade.bargain(seat=table.seat(table.player), character_id=who.pk, market="city", dice=ScriptedDice(faces))

    bargain(1, 10, 10, 10, 10)
    with pytest.raises(RuleError, match="struck already"):
        bargain(1, 20, 20, 20, 20)
    assert [buy(table, who, "rural", Rope=1), buy(table, who, Sword=1), buy(table, who, Sword=1)] == [30, 120, 200]
    bargain(6)
    with pytest.raises(RuleError, match="already failed today"):
        bargain(1, 1, 1, 1, 1)


def test_a_player_sells_what_was_bought_but_not_what_they_wrote_down(table):
    who, seat = osric(table), table.seat(table.player)
    buy(table, who, Sword=1)
    plate = add_item(seat=seat, character_id=who.pk, values={"name": "Plate"})
    magic = add_item(seat=table.seat(), character_id=who.pk, values={"name": "Mace +1", "bonus": 1})
    assert trade.sell(seat=seat, seller=who.pk, items={line(who, "Sword"): 1}) == 100
    for item, told in ((plate, "for the referee to sell"), (magic, "the referee must name one")):
        with pytest.raises(RuleError, match=told):
            trade.sell(seat=seat, seller=who.pk, items={item.pk: 1})
    assert trade.sell(seat=table.seat(), seller=who.pk, items={magic.pk: 1}, copper=9000) == 9000


def test_taking_back_a_purchase_asks_before_taking_what_rests_on_it(table):
    who, other = osric(table), osric(table, "Hob")
    buy(table, who, Torch=4)
    bought = who.facts.filter(deal="purchase").first()
    use_up_one(seat=table.seat(), character_id=who.pk, item_id=line(who, "Torch"))
    trade.give(seat=table.seat(), giver=who.pk, taker=other.pk, items={line(who, "Torch"): 2})
    which = {"seat": table.seat(), "character_id": who.pk, "fact_id": bought.pk}
    with pytest.raises(Unconfirmed, match="Hob: Received Torch × 2") as asked:
        take_back_act(**which)
    take_back_act(**which, agreed=asked.value.question.answer)
    assert (held(who), held(other), table.sheet(who).purse) == ({}, {}, 1200)


def test_a_gift_goes_back_from_either_side_and_a_debt_is_asked_about(table):
    who, other = osric(table), osric(table, "Hob", silver=0)
    trade.give(seat=table.seat(), giver=who.pk, taker=other.pk, copper=500)
    spend_money(seat=table.seat(), character_id=other.pk, copper=200, reason="Ale")
    with pytest.raises(Unconfirmed, match="Hob has spent some of it, and will owe 20 sp") as asked:
        take_back(table, other)
    take_back(table, other, asked.value.question.answer)
    assert [table.sheet(each).purse for each in (who, other)] == [1200, -200]


def test_players_give_to_the_party_and_take_only_if_the_campaign_allows(table):
    who, seat = osric(table), table.seat(table.player)
    trade.give(seat=seat, giver=who.pk, taker="party", copper=300)
    with pytest.raises(PermissionDenied):
        trade.give(seat=seat, giver="party", taker=who.pk, copper=100)
    table.set_options(open_fund=True)
    trade.give(seat=table.seat(table.player), giver="party", taker=who.pk, copper=100)
    assert table.sheet(party_holder(table.campaign)).purse == 200


def test_a_mule_takes_the_load_and_is_inherited_with_all_on_it(lotfp_table):
    table = lotfp_table
    who, heir, seat = osric(table), osric(table, "Hob"), table.seat(table.player)
    buy(table, who, Torch=30, Rope=1)
    mule = trade.add_holder(seat=seat, name="Bess", kind="beast", keeper=who.pk, copper=500)
    laden = load_of(table.sheet(who), gear_of(who)).points.value
    trade.give(seat=seat, giver=who.pk, taker=mule.pk, copper=40, items={line(who, "Torch"): 30})
    assert (laden, load_of(table.sheet(who), gear_of(who)).points.value) == (4, 0)
    table.client().post(table.url("death", who), {"reason": "A fall"})
    client, address = table.client(table.player), table.url("give", who) + "?all"
    assert client.post(address, Page(client.get(address).text, hurried=False).forms[-1].values | {"taker": heir.pk}).url
    [inherited] = belongings(seat)
    assert (inherited.keeper, held(inherited), table.sheet(inherited).purse) == (heir, {"Torch": 30}, 40)
    assert (held(heir), table.sheet(heir).purse, table.sheet(who).purse) == ({"Rope, 50'": 1}, 1800, 0)
    take_back(table, heir)
    assert (belongings(seat), held(mule), table.sheet(heir).purse) == ([mule], {"Torch": 30}, 1200)


@pytest.mark.parametrize(
    ("truth", "name", "bonus"), [("Sword +1", "Sword +1", 1), ("Frostbite (+2, +1 saves)", "Frostbite", 2)]
)
def test_an_item_keeps_its_secret_from_hand_to_hand_until_it_is_identified(table, truth, name, bonus):
    who, other = osric(table), osric(table, "Hob")
    values = {"name": "Old sword", "kind": "melee", "damage": "1d8", "true_nature": truth}
    sword = add_item(seat=table.seat(), character_id=who.pk, values=values)
    client, address = table.client(table.player), table.url("edit_item", who, sword)
    client.post(
        address,
        {"name": "Old sword", "quantity": 1, "kind": "melee", "damage": "1d8", "version": 0}
        | {"bulk": "normal", "true_nature": ""},
    )
    trade.give(seat=table.seat(table.player), giver=who.pk, taker=other.pk, items={sword.pk: 1})
    trade.identify(seat=table.seat(), which=other.pk, item_id=line(other, "Old sword"))
    assert other.items.values_list("name", "bonus", "damage", "true_nature").get() == (name, bonus, "1d8", "")


def test_the_fund_pays_a_fee_and_the_halted_order_goes_on(table):
    who, patron = osric(table, silver=0), osric(table, "Hob")
    order = book(table, who, tutor=agnes(table), stop_attempts=1)
    roll(table)
    trade.give(seat=table.seat(), giver=patron.pk, taker="party", copper=700)
    assert "Pay 50 sp from the fund" in table.client().get(table.url("order", order)).text
    assert pay_fee_from_fund(seat=table.seat(), order_id=order.pk) == 500
    roll(table)
    assert (who.rolls.count(), table.sheet(who).purse, table.sheet(party_holder(table.campaign)).purse) == (1, 0, 200)


def test_the_api_moves_coin_and_buys_by_name(table):
    who, other, client = osric(table), table.add("Hob"), table.client()
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user=table.player, name='Bot')}"

    def post(name, *args, **body):
        return client.post(table.url(f"api:{name}", *args), body, content_type="application/json").status_code

    def transfer(giver, taker, copper):
        return post("make_transfer", **{"from": giver, "to": taker, "copper": copper})

    assert client.get(table.url("api:get_treasury")).json() == {"copper": 0, "items": []}
    sent = (
        (who.pk, "party", 300),
        (who.pk, other.pk, 901),
        (who.pk, who.pk, 1),
        (who.pk, other.pk, 0),
        (other.pk, who.pk, 1),
    )
    assert [transfer(*each) for each in sent] == [201, 422, 422, 422, 403]
    assert client.get(table.url("api:get_treasury")).json()["copper"] == 300
    wanted = ("torch", 10), ("Sword +1", 1), ("Plate", 1), ("Torch", 0)
    assert [post("make_purchase", who, item=name, quantity=count) for name, count in wanted] == [201, 422, 422, 422]
    assert (held(who), table.sheet(who).purse) == ({"Torch": 10}, 890)


def test_verify_names_the_faults_of_a_transfer(table):
    who, other = osric(table), osric(table, "Hob")
    trade.give(seat=table.seat(), giver=who.pk, taker=other.pk, copper=500)
    Fact.objects.filter(character=other, deal="transfer").update(voided=True)
    Character.objects.filter(pk=other.pk).update(totals=other.totals)
    found = " ".join(faults_in(table.campaign.pk))
    assert "taken back only in part" in found and "differ by 50 sp" in found


def test_a_mule_from_the_shop_holds_things_and_is_taken_back_with_the_rest_of_the_basket(table):
    hero = osric(table, silver=200)
    assert buy(table, hero, Mule=2, Torch=1) == 1001
    assert buy(table, hero, Mule=1) == 500
    assert [each.name for each in belongings(table.seat(), hero)] == ["Mule", "Mule 2", "Mule 3"]
    assert held(hero) == {"Torch": 1}
    assert ">Mule 3</a>" in table.client(table.player).get(hero.get_absolute_url()).text
    take_back(table, hero)
    take_back(table, hero)
    assert (belongings(table.seat()), held(hero), table.sheet(hero).purse) == ([], {}, 2000)
    assert not list(faults_in(table.campaign.pk))
