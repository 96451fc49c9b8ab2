"""The battles that come with Skirmish, ready to play."""

from skirmish.examples.staging import Example
from skirmish.examples.tavern import TAVERN

EXAMPLES: dict[str, Example] = {example.key: example for example in (TAVERN,)}
