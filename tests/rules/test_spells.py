import pytest

from rules.basics.errors import Conflict, RuleError
from rules.character.facts import Change, Kind
from rules.character.gear import Gear, load_of
from rules.character.spells import Prepared, prepare, slots_of, spend
from tests.rules.sheets import make_sheet

SLOT = "magic_user:1:1"


@pytest.fixture
def mage():
    spells = [Change(Kind.SPELL, key, 1) for key in ("sleep", "invisibility")]
    return make_sheet({"magic_user": 3}, ruleset="lotfp").after(spells)


@pytest.mark.parametrize("spell", ["charm_person", "invisibility", "nonsense"])
def test_a_slot_takes_only_a_known_spell_of_its_level(mage, spell):
    with pytest.raises(RuleError):
        prepare(mage, {SLOT: spell})


def test_a_cleric_prepares_from_the_whole_list():
    cleric = make_sheet({"cleric": 1}, ruleset="lotfp")
    assert prepare(cleric, {"cleric:1:1": "cleric_bless"}) == [Prepared("cleric:1:1", "cleric_bless")]


def test_casting_spends_one_slot(mage):
    prepared = prepare(mage, {SLOT: "sleep", "magic_user:1:2": "sleep"})
    after = spend(mage, prepared, Prepared(SLOT, "sleep", True), load_of(mage, []))
    assert [slot.spent for slot in slots_of(mage, after)] == [True, False, False]
    with pytest.raises(Conflict):
        spend(mage, after, Prepared(SLOT, "charm_person", True), load_of(mage, []))


def test_a_heavy_load_stops_a_magic_user_casting(mage):
    with pytest.raises(RuleError, match="over 2 points"):
        spend(mage, [Prepared(SLOT, "sleep")], Prepared(SLOT, "sleep", True), load_of(mage, [Gear("Torch", 16)]))


def test_a_lost_spell_leaves_its_slot_empty(mage):
    forgetful = mage.after([Change(Kind.SPELL, "sleep", -1)])
    assert slots_of(forgetful, [Prepared(SLOT, "sleep")])[0].spell is None
