"""The battles that come with Skirmish, ready to play."""

from skirmish.examples.siege import SIEGE
from skirmish.examples.staging import Example
from skirmish.examples.standoff import STANDOFF
from skirmish.examples.street import STREET
from skirmish.examples.tavern import TAVERN

EXAMPLES: dict[str, Example] = {example.key: example for example in (TAVERN, STREET, SIEGE, STANDOFF)}
