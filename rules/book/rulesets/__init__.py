from rules.book.rulesets.empress import EMPRESS
from rules.book.rulesets.interface import Ruleset
from rules.book.rulesets.lotfp import LOTFP

RULESETS = {ruleset.key: ruleset for ruleset in (EMPRESS, LOTFP)}

__all__ = ["RULESETS", "Ruleset"]
