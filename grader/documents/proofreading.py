"""Trying a problem's text before any data are issued."""

from collections.abc import Iterable

from grader.content import Prose
from grader.documents.advice import advice
from grader.formula.numbers import Undefined
from grader.marking.screening import fault, in_time
from grader.marking.trials import Trials
from grader.phrases import Phrases
from grader.render.maths import latex_problem
from grader.spec.markdown import pieces
from grader.spec.variant import Variant
from grader.spec.wording import Wording


def proofread(sample: Variant) -> list[str]:
    """Refuses text that cannot be printed, and returns advice on the rest."""
    if sample.problem.doubts:
        raise fault(sample.problem, " ".join(sample.problem.doubts))
    if sample.out_of_reach:
        raise fault(
            sample.problem,
            f"the text gives rounded results and not the data, and the key cannot work all of "
            f"{', '.join(sample.out_of_reach)} from those results. Print the data too, print what the answers need, "
            "or give each answer a value in terms of what is printed.",
        )
    with in_time(sample.problem):
        _try_wording(sample)
        _try_formulas(sample)
    return [f"Problem '{sample.problem.id}': {each}" for each in advice(sample)]


def _try_formulas(variant: Variant) -> None:
    for question in variant.problem.questions:
        if question.formula_answer and (cause := Trials(variant, question).why_untried()):
            remedy = "Give its variables ranges in which it has a value."
            raise fault(variant.problem, f"the formula of '{question.id}' cannot be tried: {cause}. {remedy}")


def _try_wording(variant: Variant) -> None:
    problem = variant.problem
    wording = Wording(problem, variant.source, Phrases())
    solutions = [each for each in (problem.solution, *(question.solution for question in problem.questions)) if each]
    lines = [*(question.prompt for question in problem.questions), *problem.explanations]
    try:
        blocks = [block for template in (problem.text, *solutions) for block in wording.blocks(template)]
        texts = [block.markdown for block in blocks if isinstance(block, Prose)]
        texts += [wording.line(template) for template in lines if template not in solutions]
    except Undefined as error:
        raise fault(problem, f"in its text, {error}.") from None
    own = [each for name, each in problem.working.quantities.items() if "." not in name]
    texts += [f"{each.label} ${each.symbol}$" for each in own]
    if cause := typesetting_problem(texts):
        raise fault(problem, cause)


def typesetting_problem(texts: Iterable[str]) -> str | None:
    formulas = dict.fromkeys(piece for text in texts for sign, piece in pieces(text) if sign)
    causes = {maths: latex_problem(maths) for maths in formulas}
    return " ".join(f"${maths}$ cannot be typeset: {cause}." for maths, cause in causes.items() if cause) or None
