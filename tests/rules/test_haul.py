from fractions import Fraction

import pytest

from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from rules.character.advancement import award_xp
from rules.downtime.haul import Find, Haul
from rules.downtime.homecoming import Homecoming, Returner
from rules.monsters.experience import monster_xp, read_strength
from tests.rules.sheets import make_sheet


@pytest.mark.parametrize(
    ("game", "written", "xp"),
    [
        *(("bx", *each) for each in [("½", 5), ("1-1", 5), ("1", 10), ("1+1", 15), ("2*", 25), ("6+3**", 950)]),
        *(("bx", *each) for each in [("7+1", 450), ("10", 900), ("30*", 4500)]),
        *(("lotfp", *each) for each in [("1/2", 5), ("1", 10), ("2+2", 25), ("2**", 50), ("6", 250), ("14 HD", 1500)]),
        ("empress", "4*", 100),
    ],
)
def test_what_a_monster_is_worth(game, written, xp):
    assert monster_xp(build_rulebook(game), read_strength(written))[0] == xp


def test_hit_dice_that_cannot_be_read_are_refused():
    with pytest.raises(RuleError, match="Write them like"):
        read_strength("2d8")


def test_coin_and_valuables_give_xp_sold_or_not_and_gear_and_magic_do_not():
    finds = [
        Find("1,000 sp", 10_000, is_coin=True),
        Find("Ruby", 5000, sold_for=5000),
        Find("Pearl", 2005),
        Find("Chain", sold_for=500),
        Find("Wand", 90_000, magic=True, sold_for=90_000),
    ]
    haul = Haul(finds, [(30, "Orc × 3")], other_xp=7)
    assert (haul.copper, haul.xp(build_rulebook("lotfp").money)) == (105_500, 1700 + 30 + 7)


def test_the_fund_comes_first_and_a_bx_retainer_loses_half_of_a_full_share_of_xp():
    retainer = Returner(3, Fraction(1, 2), xp_share=Fraction(1), xp_kept=Fraction(1, 2))
    home = Homecoming("", 0, 1, [Returner(1), Returner(2), retainer, Returner(4, died=True)], 1001, 900, 10)
    assert (home.for_the_fund, home.shares()) == (100, [(361, 300), (360, 300), (180, 150), (0, 0)])


def test_by_option_an_award_stops_short_of_a_second_level():
    sheet = make_sheet({"fighter": 1}, ruleset="lotfp", advancement="experience", one_level_at_once=True)
    [gain] = award_xp(sheet, 9000)
    assert (gain.amount, sheet.after([gain]).levels_due) == (3999, 1)
    assert "5,001 lost" in gain.note
