"""The rulesets a battle can be played under, and how a battle is first set up."""

from skirmish.rules.ruleset import Ruleset
from skirmish.rulesets.freeform.ruleset import Freeform
from skirmish.rulesets.gurps.ruleset import Gurps
from skirmish.rulesets.monastyr.ruleset import Monastyr

# The first is the default for a new battle.
RULESETS: dict[str, Ruleset] = {ruleset.key: ruleset for ruleset in (Monastyr(), Gurps(), Freeform())}
