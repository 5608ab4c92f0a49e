"""The verdict on a formula answer."""

import re
from collections.abc import Iterator
from contextlib import suppress

from grader.formula.latex import symbol_for
from grader.formula.numbers import Number, Undefined
from grader.formula.parser import NUMBER, FormulaError, read_number
from grader.formula.plain import plain
from grader.formula.tree import Expr, Num
from grader.marking.follow import EarlierAnswers
from grader.marking.formulas import read_formula
from grader.marking.judgement import Judgement
from grader.marking.numbers import NumberJudge
from grader.marking.ranges import WrongMethod
from grader.marking.readings import formula_as_read
from grader.marking.trials import Trials
from grader.phrases import Phrases
from grader.spec.model import OwnMistake, Question
from grader.spec.template import Template
from grader.spec.variant import Variant
from grader.spec.wording import Wording
from grader.working.graph import Mistake


def judge_formula(
    text: str, question: Question, numbers: NumberJudge, earlier: EarlierAnswers, trials: Trials, say: Phrases
) -> Judgement | None:
    """None if it cannot be read."""
    formula = read_formula(text, trials)
    if formula is None:
        return None
    if trials.is_right(formula):
        judgement = _right(question, formula, trials, say)
    else:
        methods = (WrongMethod(each, question.key, Number(0)) for each in _mistakes(question, formula, trials))
        method = next(methods, None)
        judgement = numbers.as_mistake(question, method) if method else _wrong(question, formula, trials, say)
        followed = _followed(question, formula, earlier, trials)
        judgement = followed if followed and followed.rank > judgement.rank else judgement
    judgement = judgement._replace(read_as=formula_as_read(formula, trials.answer.working))
    if question.has_variables:
        return judgement._replace(formula=formula)
    # Only an estimator other than the key's is carried forward to later questions.
    if formula.names and not trials.agree(formula, trials.answer.value):
        with suppress(Undefined):
            return judgement._replace(value=formula.evaluate(trials.variant.evaluation))
    return judgement


def _right(question: Question, formula: Expr, trials: Trials, say: Phrases) -> Judgement:
    """A number can stand for a constant only if the sheet gives it. Otherwise the letter may be what was wanted."""
    as_numbers = trials.as_numbers(formula)
    stated = _stated_numbers(trials.variant) if as_numbers else set()
    unstated = [name for name in as_numbers if not _is_stated(trials.variant, name, stated)]
    return _for_a_person(unstated, say) if unstated else Judgement.of(question, "correct")


def _wrong(question: Question, formula: Expr, trials: Trials, say: Phrases) -> Judgement:
    if not trials.is_right_for_own_constants(formula):
        return Judgement.of(question, "wrong", say("This formula does not give the right values."))
    # It may have a constant once by name and once as its number, as kθ/(3 + 1) does.
    literals = {node.value for node in formula.walk() if isinstance(node, Num)}
    if mixed := [name for name in trials.constants_in(formula) if trials.variant.evaluation.value(name) in literals]:
        return _for_a_person(mixed, say)
    return Judgement.of(question, "wrong", say("This holds for particular numbers only, and not in general."))


def _followed(question: Question, formula: Expr, earlier: EarlierAnswers, trials: Trials) -> Judgement | None:
    """Where the answer is `variance + bias^2`, the student's own variance and bias may stand in it."""
    answer, used = trials.answer, []
    slips: dict[Expr, tuple[Question, Expr]] = {}
    for asked, judged in earlier.formulas.items():
        own = judged.formula if judged.verdict != "correct" else None
        if asked.formula_answer and own and own.names <= answer.working.order.keys():
            slips[asked.formula_answer.value] = asked, own

    def with_slips(node: Expr) -> Expr:
        if node not in slips or not node.children or node is answer.value:
            return node.rebuilt(with_slips)
        used.append(slips[node][0])
        return slips[node][1]

    expected = with_slips(answer.value)
    if not (used and question.follows_through and trials.agree(formula, expected)):
        return None
    shows_work = any(each.verdict in ("correct", "mistake") for each in earlier.formulas.values())
    judgement = Judgement.of(question, "follow_through", earlier.citing(used))
    return judgement._replace(rests_on=tuple(each.id for each in used), may_be_invented=not shows_work)


def _for_a_person(constants: list[str], say: Phrases) -> Judgement:
    names = ", ".join(sorted(plain(symbol_for(name)) for name in constants))
    return Judgement(
        "pending", note=say("This holds for one value of {names}, so a person will look at it.", names=names)
    )


def _mistakes(question: Question, formula: Expr, trials: Trials) -> Iterator[OwnMistake | Mistake]:
    answer = trials.answer
    yield from (each for each in question.mistakes if each.formula and trials.agree(formula, each.formula))
    yield from (each for each in answer.mistakes if any(trials.agree(formula, it) for it in each.formulas.values()))
    steps = {step.name for step in answer.working.steps_for(answer.value.names)}
    for mistake in answer.working.mistakes:
        if steps & mistake.formulas.keys() and trials.agree(formula, answer.value, mistake.formulas):
            yield mistake


def _stated_numbers(variant: Variant) -> set[Number]:
    """Those that the sheet fills in, those that the author wrote into its text, and the sizes of its samples."""
    problem = variant.problem
    wording, found = Wording(problem, variant.source, Phrases()), set()
    conventions = Template(" ".join([*problem.working.conventions, *problem.working.conventions_of.values()]))
    for template in (problem.text, conventions, *(question.prompt for question in problem.questions)):
        with suppress(Undefined, FormulaError):
            wording.blocks(template)
            found |= set(map(read_number, re.findall(NUMBER, template.source)))
    sizes = {Number(len(each)) for each in variant.data.values() if type(each) is tuple}
    return found | sizes | wording.in_full | wording.printed.keys()


def _is_stated(variant: Variant, name: str, stated: set[Number]) -> bool:
    """By itself, as a percentage, or through a printed entry that is worked out from it."""
    value = variant.source.value(name)
    derived = [each for each in variant.problem.recipe.entries if not each.is_drawn and name in each.formula.names]
    return abs(value) in stated or value in stated or 100 * value in stated or any(each.is_printed for each in derived)
