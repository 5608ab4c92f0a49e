"""The prompt of a question that has none. An id is the author's own, and shows only if it means something to others."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from grader.formula.latex import symbol_for
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name
from grader.phrases import Phrases
from grader.spec.markdown import pieces
from grader.spec.model import Question
from grader.spec.template import Template
from grader.working.graph import Quantity, Working

_IN_EVERY_TEXTBOOK = re.compile(r"[tzpFrs]|se|sd|df|s2|r2|chi2|b\d|q[13]|iqr|ss[ert]|s[xy]{2}|ms[er]|mle|.+(hat|bar)")
_OF_LAYOUT = re.compile(r"(part|question|answer|ans|task|item|step|value|result|temp)[\W_]?(\d*|[a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class DefaultPrompts:
    text: str
    working: Working
    say: Phrases
    without_symbol: Collection[str]  # definitions whose symbols are made from their names

    def added_to(self, question: Question, name: str, value: str) -> Question:
        say = self.say
        if prompt := self._described(question, name, value):
            return replace(question, prompt=Template(prompt))
        neutral = {
            "number": say("Give your answer as a number."),
            "interval": say("Give the interval."),
            "choice": say("Which option is right?"),
            "multiple": say("Which options are right?"),
            "formula": say("Give your answer as a formula."),
            "manual": say("Answer in your own words."),
        }
        return replace(question, prompt=Template(neutral[question.kind]), lacks_prompt=True)

    def _described(self, question: Question, name: str, value: str) -> str:
        say, quantities = self.say, self.working.quantities
        if question.kind == "interval":
            return _interval_label(*(quantities[part.key] for part in question.parts))
        if question.kind not in ("number", "formula"):
            return ""
        quantity = quantities[question.key]
        what = self._called(quantity, name)
        if question.kind == "number":
            if quantity.label:
                return _labelled(quantity)
            summary = "" if what.startswith("$") else _summary_label(parse(value), self.working, say)
            return summary or (what and say("Find {symbol}.", symbol=what))
        if not question.has_variables:
            return what and say("Give a formula for {symbol} in terms of the sample.", symbol=what)
        if quantity.label:
            return say("{label}, as a formula", label=_labelled(quantity))
        return what and say("Give a formula for {symbol}.", symbol=what)

    def _called(self, quantity: Quantity, name: str) -> str:
        """Its symbol or its name in words, if a student could tell what it is from either."""
        is_defined = quantity.name in self.without_symbol and not quantity.label
        name = quantity.name if is_defined else name
        if not (is_defined or quantity.name.startswith("ask.")) or is_known_symbol(name, self.text):
            return f"${quantity.symbol}$"
        return self.say("the {words}", words=name.replace("_", " ")) if _is_in_words(name) else ""


def is_known_symbol(name: str, text: str) -> bool:
    """Whether a student would know its symbol: from any textbook, or from the maths in `text`."""
    symbol = symbol_for(name)
    is_greek = symbol.startswith("\\") and "mathrm" not in symbol
    if is_greek or _IN_EVERY_TEXTBOOK.fullmatch(name):
        return True
    maths = " ".join(piece for sign, piece in pieces(text) if sign)
    bare, wanted = (re.sub(r"\\(mathrm|text)|[{}]", "", each) for each in (maths, symbol))
    return bool(re.search(rf"(?<![\\\w]){re.escape(wanted)}(?!\w)", bare))


def _is_in_words(name: str) -> bool:
    """`mean_wait` says what is asked, and `m` or `part_b` does not."""
    is_words = re.fullmatch(r"[^\W\d_]+([_-][^\W\d_]+)*", name) and re.search(r"[^\W\d_]{4}", name)
    return bool(is_words) and not _OF_LAYOUT.fullmatch(name)


def _summary_label(formula: Expr, working: Working, say: Phrases) -> str:
    """The words for a plain summary of a column, such as median(x). Any other formula has none."""
    match formula:
        case Call(function, (Name(column),)) if working.data.get(column) == "column":
            x = f"${symbol_for(column)}$"
        case _:
            return ""
    labels = {
        "count": say("The number of values of {x}", x=x),
        "sum": say("The sum of {x}", x=x),
        "mean": say("The mean of {x}", x=x),
        "median": say("The median of {x}", x=x),
        "var": say("The sample variance of {x}", x=x),
        "sd": say("The sample standard deviation of {x}", x=x),
        "min": say("The smallest value of {x}", x=x),
        "max": say("The largest value of {x}", x=x),
    }
    return labels.get(function, "")


def _labelled(quantity: Quantity) -> str:
    symbol, label = f"${quantity.symbol}$", _capital(quantity.label)
    if symbol in label or quantity.symbol in "LUEp":
        return label
    # Two formulas side by side would read as one: "The mean x̄ of x".
    parts = re.fullmatch(r"([^$]*)( (?:of|for|at) \$.*\$)", label)
    return f"{parts[1]} {symbol}{parts[2]}" if parts else f"{label}, {symbol}"


def _interval_label(low: Quantity, high: Quantity) -> str:
    """`The lower end of the 95% interval` gives `The 95% interval`. In another language both labels stand."""
    whole = re.fullmatch(r"The lower (?:end|limit) of (.+)", low.label)
    if whole:
        return _capital(whole[1])
    return f"{_capital(low.label)}; {high.label}" if low.label and high.label else ""


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
