from rules.rulesets.empress import EMPRESS
from rules.rulesets.interface import Ruleset
from rules.rulesets.lotfp import LOTFP

RULESETS = {ruleset.key: ruleset for ruleset in (EMPRESS, LOTFP)}

__all__ = ["RULESETS", "Ruleset"]
