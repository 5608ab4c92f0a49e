"""Maths in words, for a screen reader."""

import re
import unicodedata
from functools import lru_cache

from grader.phrases import Phrases
from grader.render.maths import symbols as kinds
from grader.render.maths.stand_ins import with_stand_ins
from grader.render.maths.tokens import Group, Item, Items, LatexError, Reader, parse, source, split
from grader.render.maths.vocabulary import accent_names, operator_names, symbol_names

_NUMBER = re.compile(r"[0-9]+[.,][0-9]+|[0-9]{2,}")
_UNKNOWN = "\0"
_WITH_TEXT = frozenset((r"\mbox", r"\emph", r"\operatorname", r"\mathop", r"\mathrm", r"\tag"))
_WITH_UNSPOKEN_ARGUMENT = frozenset(
    (r"\phantom", r"\hphantom", r"\vphantom", r"\hspace", r"\label", r"\color", r"\textcolor")
)
_LAYOUT_PREFIXES = (r"\math", r"\big", r"\Big", r"\script")
_LAYOUT = frozenset(
    name
    for names in (
        r"\displaystyle \textstyle \rm \bf \it \cal \boldsymbol \bm \pmb",
        r"\boxed \middle \hline \limits \nolimits \substack \overbrace \underbrace",
    )
    for name in names.split()
)


class Speech:
    r"""`of(r"\frac{48}{5}")` is "48 over 5". Keep one for many formulas: it remembers their common parts."""

    def __init__(self, say: Phrases) -> None:
        self.say = say
        self._names, self._accents, self._operators = symbol_names(say), accent_names(say), operator_names(say)
        self._words = lru_cache(maxsize=4096)(self._row)
        self._whole = lru_cache(maxsize=2048)(self._formula)
        self._symbol = lru_cache(maxsize=1024)(self._name_of)

    def of(self, latex: str) -> str:
        pattern, numbers = with_stand_ins(latex, self.say.decimal_mark)
        try:
            words, count = _NUMBER.subn(lambda found: numbers.get(found[0], _UNKNOWN), self._whole(pattern))
            # A number that was not spoken in one piece, as in \frac12, cannot be put back.
            return words if count == len(numbers) and _UNKNOWN not in words else self._whole(latex)
        except LatexError:  # whoever sets it reports what is wrong
            return latex

    def _formula(self, latex: str) -> str:
        return self._words(parse(latex)).replace(" ,", ",").strip(", ")

    def _row(self, items: Items) -> str:
        if "\\\\" in items:
            return "; ".join(filter(None, map(self._words, split(items, "\\\\"))))
        for infix, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
            if infix in items:
                items = (command, *(Group("{", half) for half in split(items, infix)))
        reader, words = Reader(items), []
        while (item := reader.peek()) is not None:
            if item in ("^", "_"):
                words.append(self._script(str(reader.take()), reader))
            else:
                words.append(self._item(reader.take(), reader))
        return " ".join(filter(None, words))

    def _item(self, item: Item, reader: Reader) -> str:
        if isinstance(item, Group):
            return self._group(item)
        if item[0].isdigit():
            return self.say.number(item)
        if item in self._operators:
            return self._operator(item, reader)
        command = self._command(item, reader) if item[0] == "\\" else None
        return self._symbol(item) if command is None else command

    def _name_of(self, token: str) -> str:
        if token in self._names:
            return self._names[token]
        if token == "&":
            return ""
        if token in kinds.SPACES:
            return "," if kinds.SPACES[token] >= 1 else ""
        if not (known := kinds.symbol(token)):
            return "" if token.startswith(_LAYOUT_PREFIXES) else token[1:]
        character = unicodedata.normalize("NFKC", known[0]) if known[0].isalpha() else known[0]
        if character in self._names or character.isascii():
            return self._names.get(character, character)
        name = unicodedata.name(character[0], character).lower()
        if not name.startswith("greek"):
            return character if character.isalpha() else self.say(name)
        letter = self.say(name.split()[-1].replace("lamda", "lambda"))
        return self.say("capital {letter}", letter=letter) if character.isupper() else letter

    def _script(self, sign: str, reader: Reader) -> str:
        say, items = self.say, reader.script(sign)
        words = self._words(items)
        if sign == "_":
            if len(words.split()) <= 2:
                return say("sub {index}", index=words)
            return say("sub {index}, end subscript,", index=words)
        written = source(items).replace(" ", "")
        if written == "2":
            return say("squared")
        if written == "3":
            return say("cubed")
        if written in (r"\mathsfT", r"\mathrmT", r"\top", r"\intercal"):
            return say("transposed")
        if written in (r"\prime", "*", r"\ast"):
            return words
        if _is_one_term(items):
            return say("to the power {power}", power=words)
        return say("to the power {power}, end power,", power=words)

    def _operator(self, name: str, reader: Reader) -> str:
        say, limits = self.say, {}
        while reader.peek() in ("^", "_", r"\limits", r"\nolimits"):
            if (sign := str(reader.take())) in ("^", "_"):
                limits[sign] = self._words(reader.script(sign))
        operator = self._operators[name]
        if "^" in limits:
            return say(
                "{operator} from {low} to {high} of", operator=operator, low=limits.get("_", ""), high=limits["^"]
            )
        if limits:
            return say("{operator} over {range} of", operator=operator, range=limits["_"])
        return say("{operator} of", operator=operator)

    def _command(self, name: str, reader: Reader) -> str | None:
        """A command that takes arguments, or None for any other."""
        say = self.say
        if name in (r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"):
            top, bottom = reader.argument(name), reader.argument(name)
            words = {"top": self._words(top), "bottom": self._words(bottom)}
            if _is_one_term(top) and _is_one_term(bottom):
                return say("{top} over {bottom}", **words)
            return say("the fraction {top}, over {bottom}, end fraction,", **words)
        if name in self._accents:
            items = reader.argument(name)
            if _is_one_term(items):
                return f"{self._words(items)} {self._accents[name]}"
            return say("{accent} over {formula}, end {accent},", accent=self._accents[name], formula=self._words(items))
        if name in _WITH_UNSPOKEN_ARGUMENT:
            reader.argument(name)
            return ""
        if name in _WITH_TEXT or (name.startswith(r"\text") and name not in _LAYOUT and not kinds.symbol(name)):
            reader.skip("*")
            return self._text(reader.argument(name))
        if name.endswith("binom"):
            return say("{n} choose {k},", n=self._words(reader.argument(name)), k=self._words(reader.argument(name)))
        if name == r"\sqrt":
            degree, inside = self._words(reader.option()), self._words(reader.argument(name))
            if degree:
                return say("the root of degree {degree} of {formula}, end root,", degree=degree, formula=inside)
            return say("the square root of {formula}, end root,", formula=inside)
        if name in (r"\overset", r"\stackrel", r"\underset"):
            note = self._words(reader.argument(name))
            return say("{formula}, marked {note},", formula=self._words(reader.argument(name)), note=note)
        return "" if name in _LAYOUT else None

    def _text(self, items: Items) -> str:
        """Letters that stand together are a word here, and not a product."""
        words = []
        for number, stretch in enumerate(split(items, "$")):
            if number % 2:
                words.append(f" {self._words(stretch)} ")
                continue
            for item in stretch:
                if isinstance(item, Group):
                    words.append(self._text(item.items))
                else:
                    words.append(f" {self._symbol(item)} " if item[0] == "\\" else item)
        return " ".join("".join(words).split())

    def _group(self, group: Group) -> str:
        say = self.say
        if group.kind == "{":
            return self._words(group.items)
        if group.kind == r"\left":
            inside = self._words(group.items)
            if self._symbol(group.left) == self._symbol(group.right) == self._names["|"]:
                return say("the absolute value of {formula}, end absolute value,", formula=inside)
            left, right = ("" if sign == "." else self._symbol(sign) for sign in (group.left, group.right))
            return f"{left} {inside} {right}".strip()
        reader = Reader(group.items)
        if group.kind in ("array", "alignedat"):
            reader.argument(group.kind)
        items = reader.rest()
        if "matrix" not in group.kind and group.kind != "array" and "cases" not in group.kind:
            return self._words(items)
        rows = [[self._words(cell) for cell in split(row, "&")] for row in split(items, "\\\\")]
        rows = [row for row in rows if any(row)]
        if "cases" in group.kind:
            return say("by cases: {cases}; end cases,", cases="; ".join(", ".join(row) for row in rows))
        lines = [say("row {number}: {cells}", number=n, cells=", ".join(row)) for n, row in enumerate(rows, start=1)]
        size = {"height": len(rows), "width": max(map(len, rows), default=0)}
        return say("the {height} by {width} matrix, {rows}; end matrix,", rows="; ".join(lines), **size)


def _is_one_term(items: Items) -> bool:
    """Whether a listener can tell where it ends: a number, or a symbol with its accent, sign or subscript."""
    terms = 0
    is_subscript = False
    for item in items:
        if item == "_" or is_subscript:
            is_subscript = not is_subscript
        elif isinstance(item, Group):
            terms += 1 if _is_one_term(item.items) else 2
        elif item != " " and item not in kinds.ACCENTS and item not in kinds.ALPHABETS and (item != "-" or terms):
            terms += 1
    return terms <= 1
