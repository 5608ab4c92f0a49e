"""LaTeX source as a tree of tokens, and a reader that takes arguments from it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Union

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|[0-9]+(?:\.[0-9]+)?|.", re.DOTALL)
_DEEPEST = 40


class LatexError(Exception):
    """Its message says what is wrong, without quoting the whole formula."""


class Group(NamedTuple):
    kind: str  # "{", "\left", or the name of an environment
    items: "Items"
    left: str = ""
    right: str = ""


Item = Union[str, Group]  # noqa: UP007
Items = tuple[Item, ...]


@lru_cache(maxsize=64)  # a formula is read to be set, and then again to be spoken
def parse(latex: str) -> Items:
    return _until(iter(_TOKEN.findall(" ".join(latex.split()))), "", 0)


def _until(tokens: Iterator[str], closer: str, depth: int) -> Items:
    if depth > _DEEPEST:
        raise LatexError("it is nested too deeply")
    items: list[Item] = []
    for token in tokens:
        if token == "{":
            items.append(Group("{", _until(tokens, "}", depth + 1)))
        elif token == r"\left":
            left = _delimiter(tokens, token)
            inside = _until(tokens, r"\right", depth + 1)
            items.append(Group(token, inside, left, _delimiter(tokens, r"\right")))
        elif token.startswith(r"\begin") and token.endswith("}"):
            name = token[token.index("{") + 1 : -1]
            items.append(Group(name, _until(tokens, rf"\end{{{name}}}", depth + 1)))
        elif token in ("}", r"\right") or token.startswith(r"\end"):
            if token.replace(" ", "") == closer:
                return tuple(items)
            raise LatexError(f"{closer} is missing before {token}" if closer else f"{token} closes nothing")
        else:
            items.append(token)
    if closer:
        raise LatexError(f"a closing {closer} is missing")
    return tuple(items)


def _delimiter(tokens: Iterator[str], command: str) -> str:
    token = next((token for token in tokens if token != " "), "")
    if token in ("", "{", "}"):
        raise LatexError(rf"{command} needs a bracket after it, such as ( or \{{")
    return token


def split(items: Items, separator: str) -> list[Items]:
    cuts = [-1, *(place for place, item in enumerate(items) if item == separator), len(items)]
    return [items[cuts[n] + 1 : cuts[n + 1]] for n in range(len(cuts) - 1)]


def source(items: Items) -> str:
    return "".join(item if isinstance(item, str) else source(item.items) for item in items)


class Reader:
    def __init__(self, items: Items) -> None:
        self._ahead = list(reversed(items))

    def peek(self) -> Item | None:
        while self._ahead and self._ahead[-1] == " ":
            self._ahead.pop()
        return self._ahead[-1] if self._ahead else None

    def take(self) -> Item:
        return self._ahead.pop()

    def skip(self, token: str) -> bool:
        found = self.peek() == token
        if found:
            self.take()
        return found

    def rest(self) -> Items:
        rest, self._ahead = tuple(reversed(self._ahead)), []
        return rest

    def argument(self, command: str) -> Items:
        if self.peek() in (None, "^", "_", "&"):
            raise LatexError(f"{command} lacks an argument")
        item = self.take()
        if isinstance(item, Group):
            return item.items if item.kind == "{" else (item,)
        if item[0].isdigit() and len(item) > 1:  # \frac12 takes one digit at a time
            self._ahead.extend(reversed(_TOKEN.findall(item[1:])))
            return (item[0],)
        return (item,)

    def script(self, sign: str) -> Items:
        r"""Like `argument`, but TeX lets x^\mathsf{T} and x^\frac12 go without braces."""
        braced = isinstance(self.peek(), Group)
        items = self.argument(sign)
        command = "" if braced else str(items[0])
        count = 2 if command.endswith("frac") else int(command.startswith((r"\math", r"\text")))
        return items + tuple(Group("{", self.argument(command)) for _ in range(count))

    def option(self) -> Items:
        if not self.skip("["):
            return ()
        items = []
        while not self.skip("]"):
            if self.peek() is None:
                raise LatexError("a closing ] is missing")
            items.append(self.take())
        return tuple(items)
