"""The fixed phrases that students read, and their replacements in another language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_BLANK = re.compile(r"\{([a-z_][a-z_0-9]*)\}")


@dataclass(frozen=True)
class Phrases:
    """`say("Page {page} of {pages}", page=1, pages=2)`: the English phrase is its own key."""

    replacements: Mapping[str, str] = field(default_factory=dict)
    decimal_mark: str = "."

    def __call__(self, phrase: str, /, **values: object) -> str:
        text = self.replacements.get(phrase) or phrase
        if not values:
            return text
        # Not str.format: phrases hold LaTeX braces, and replacements come from users.
        return _BLANK.sub(lambda blank: str(values.get(blank[1], blank[0])), text)

    def number(self, text: str) -> str:
        return text.replace(".", self.decimal_mark)

    def interval(self, low: str, high: str) -> str:
        between = ", " if self.decimal_mark == "." else "; "
        return f"({self.number(low)}{between}{self.number(high)})"
