"""What one document has explained already, so that it derives each thing once."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from grader.content import Block, Equation, Prose
from grader.working.graph import Derivation

# A LaTeX command, or a single letter.
_SYMBOL = re.compile(r"\\[A-Za-z]+|[A-Za-z]")


@dataclass
class Explained:
    sentences: set[str] = field(default_factory=set)
    # By `argument_of`: the number of the problem where it stands, and its blocks there.
    derivations: dict[str, tuple[int, tuple[Block, ...]]] = field(default_factory=dict)


@lru_cache(maxsize=256)
def split_derivation(derivation: Derivation) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
    """The sentences that only introduce a problem's notation, and then the argument.

    The argument begins with the sentence before the first equation.
    """
    blocks = derivation.blocks
    first_equation = next((place for place, block in enumerate(blocks) if isinstance(block, Equation)), 0)
    start = max(0, first_equation - 1)
    return blocks[:start], blocks[start:]


@lru_cache(maxsize=256)
def argument_of(blocks: tuple[Block, ...]) -> str:
    r"""A text that is equal for two derivations which differ only in their letters.

    Letters are numbered as they first appear, so `\sum x_i y_i` and `\sum t_i w_i` give the same.
    """
    numbers: dict[str, int] = {}

    def numbered(symbol: re.Match[str]) -> str:
        return symbol[0] if len(symbol[0]) > 1 else f"<{numbers.setdefault(symbol[0], len(numbers))}>"

    texts = []
    for block in blocks:
        if isinstance(block, Prose):
            pieces = block.markdown.split("$")
            texts += [_SYMBOL.sub(numbered, piece) if place % 2 else piece for place, piece in enumerate(pieces)]
        else:
            texts.append(_SYMBOL.sub(numbered, block.latex) if isinstance(block, Equation) else repr(block))
    return "\n".join(texts)
