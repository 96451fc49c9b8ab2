"""The example battles that the installed rulesets bring, ready to play."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from skirmish.examples.staging import Example
from skirmish.rules.registry import RULESETS


class Examples(Mapping[str, Example]):
    """Examples by key, in the order that they are offered. A key that is taken gets its ruleset's in front."""

    def _all(self) -> dict[str, Example]:
        found: dict[str, Example] = {}
        for ruleset in RULESETS.values():
            for example in ruleset.examples:
                key = f"{ruleset.key}-{example.key}" if example.key in found else example.key
                found[key] = replace(example, key=key)
        return dict(sorted(found.items(), key=lambda item: item[1].rank))

    def __getitem__(self, key: str) -> Example:
        return self._all()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


EXAMPLES = Examples()
