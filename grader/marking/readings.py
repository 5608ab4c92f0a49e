"""How an answer is read, in words. Nothing here looks at the key, so a student may see it before it counts."""

from grader.formula.latex import latex
from grader.formula.numbers import Number, decimals_for, trimmed
from grader.formula.plain import plain
from grader.formula.time_limit import TooSlow, limited
from grader.formula.tree import Call, Expr, Name
from grader.marking import typed
from grader.marking.formulas import usual_reading
from grader.marking.typed_intervals import read_interval
from grader.marking.typed_selections import read_selection
from grader.phrases import Phrases
from grader.spec.model import Problem, Question
from grader.working.graph import Working


def readings_of(text: str, question: Question, problem: Problem, say: Phrases) -> list[str]:
    """Every way in which marking would read this. There is none where it is unreadable."""
    try:
        with limited():
            return list(dict.fromkeys(_readings(text, question, problem, say)))
    except TooSlow:
        return []


def _readings(text: str, question: Question, problem: Problem, say: Phrases) -> list[str]:
    notation = question.unit, problem.names, say.decimal_mark == ","
    if question.kind == "manual":
        return [text]
    if question.formula_answer:
        formula = usual_reading(text, question.formula_answer)
        return [] if formula is None else [formula_as_read(formula, question.formula_answer.working)]
    if question.choices:
        picked = options_picked(text, question, say)
        return [] if picked is None else ["; ".join(question.choices[each - 1] for each in picked) or say("none")]
    if question.kind == "interval":
        found = read_interval(text, *notation)
        return [say.interval(in_full(each.low.value), in_full(each.high.value)) for each in found]
    if question.is_p_value and (bound := typed.read_bound(text)):
        return [bound_as_read(bound, say)]
    return [say.number(in_full(each.value)) for each in typed.read_answer(text, *notation)]


def options_picked(text: str, question: Question, say: Phrases) -> list[int] | None:
    """Their numbers, from 1."""
    if question.kind == "multiple":
        several = read_selection(text, question.choices, question.letters, say("none"))
        return None if several is None else sorted(several)
    one = typed.read_choice(text, question.choices)
    return None if one is None else [one]


def in_full(value: Number) -> str:
    return trimmed(value, min(decimals_for(value, 10, 10), 40))


def bound_as_read(bound: typed.Bound, say: Phrases) -> str:
    return say.number(f"{in_full(bound.low)} < p < {in_full(bound.high)}")


def formula_as_read(formula: Expr, working: Working) -> str:
    def spell(node: Expr) -> str | None:
        if isinstance(node, Call) and node.function == "count":
            return "n"
        return working.symbol(node.id) if isinstance(node, Name) else None

    return plain(latex(formula, spell))
