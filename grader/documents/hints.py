"""What a sheet says of the form that an answer takes."""

from grader.formula.latex import symbol_for
from grader.formula.plain import plain
from grader.phrases import Phrases
from grader.spec.model import FormulaAnswer, Question
from grader.spec.variant import Variant


def hint(question: Question, variant: Variant, say: Phrases) -> str:
    if question.formula_answer:
        return _for_formula(question.formula_answer, say)
    if question.kind == "multiple":
        return say("write their letters, or none") if question.letters else say("list them, or write none")
    if question.kind not in ("number", "interval"):
        return ""
    count = variant.decimals(question)
    digits = {0: say("whole number"), 1: say("1 decimal")}.get(count) or say("{count} decimals", count=count)
    return say("write (lower, upper), {digits}", digits=digits) if question.kind == "interval" else digits


def printed_options(question: Question) -> tuple[str, ...]:
    lettered = (f"({letter}) {option}" for letter, option in zip(question.letters, question.choices, strict=False))
    return tuple(lettered) or question.choices


def _for_formula(answer: FormulaAnswer, say: Phrases) -> str:
    names = ", ".join(map(_with_letter, answer.suggested))
    if any(answer.working.kind_of(answer.may_name[name]) == "column" for name in answer.suggested):
        words = say("use {names} and functions such as sum, ln, max", names=names)
    else:
        words = say("use {names} and functions such as sqrt, ln, exp", names=names)
    return say("{hint}; additive constants may be left out", hint=words) if answer.parameters else words


def _with_letter(name: str) -> str:
    """`theta (θ)`, and `sigma2 (σ²)`."""
    letter = plain(symbol_for(name)).replace("^2", "²")
    return f"{name} ({letter})" if "α" <= letter[0] <= "ω" and letter != name else name
