"""The battles that come with Skirmish, ready to play."""

from skirmish.examples.staging import Example
from skirmish.rulesets.freeform.examples.tavern import TAVERN
from skirmish.rulesets.gurps.examples.standoff import STANDOFF
from skirmish.rulesets.monastyr.examples.siege import SIEGE
from skirmish.rulesets.monastyr.examples.street import STREET

EXAMPLES: dict[str, Example] = {example.key: example for example in (TAVERN, STREET, SIEGE, STANDOFF)}
