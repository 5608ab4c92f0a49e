"""Reading one problem."""

from collections.abc import Mapping

from grader.formula.labels import levels_of, not_a_number
from grader.formula.parser import FormulaError, as_typed, parse
from grader.formula.tree import Expr, Name
from grader.phrases import Phrases
from grader.solvers import add_solvers, solvers_for
from grader.solvers.distributions import BUILT_IN, Distribution
from grader.solvers.steps import Request, SolveError
from grader.spec.data import DataReader
from grader.spec.draws import draw_counts
from grader.spec.frequency_table import FrequencyTable
from grader.spec.markdown import without_latex
from grader.spec.model import Problem, Question
from grader.spec.questions import QuestionReader, nearest
from grader.spec.reading import Files, Names
from grader.spec.schema import ProblemKeys, Settings
from grader.spec.source import Spot
from grader.spec.validation import validated
from grader.working.graph import Condition, Working

MAX_DEFINITIONS = 60
# Other keys of `solve` may name groups.
_TAKE_NUMBERS = {"mle", "mom", "freq", "observed", "of", "weights", "proportion", "trials", "probabilities"}
_TAKE_NUMBERS |= {"given", "h0", "sigma", "level"}


def read_problem(
    spot: Spot,
    assignment: Settings,
    files: Files,
    say: Phrases,
    own: Mapping[str, Distribution],
    laws: Mapping[str, str],
) -> Problem | None:
    """Reports every fault that it can find; the result counts only if there were none."""
    before = len(spot.faults)
    keys = validated(ProblemKeys, spot)
    if keys is None:
        return None
    distributions = {**BUILT_IN, **own}
    names = Names(Working({}), draw_counts(distributions))
    # What a misspelt `solve` or `data` would have defined is not worth a second message.
    names.is_incomplete = any(
        f"'{key}'?" in fault.message or fault.field.endswith(key)
        for fault in spot.faults[before:]
        for key in ("solve", "data", "define", "csv")
    )
    data = DataReader(spot, names, files, distributions, laws)
    if keys.solve:
        _solve(spot["solve"], names, say, own)
    reader = QuestionReader(keys.id, keys.text, names, say, [keys, assignment])
    names.reasons |= dict.fromkeys(keys.define, "A definition can use only those above it.")
    if len(keys.define) > MAX_DEFINITIONS:
        spot["define"].report(f"a problem may define at most {MAX_DEFINITIONS} quantities.")
        return None
    for name in keys.define:
        reader.define(spot["define"][name], name)
    questions: dict[str, Question] = {}
    for place in range(len(keys.ask)):
        question = reader.question(spot["ask"][place])
        if question and questions.setdefault(question.id, question) is not question:
            spot["ask"][place].report(f"'{question.id}' is asked twice. Give one another id.")
    tests = [(names.formula(spot["require"][place], text), text) for place, text in enumerate(keys.require)]
    text = names.template(spot["text"], keys.text)
    printed = text.names.union(*(question.prompt.names for question in questions.values()))
    return Problem(
        id=keys.id,
        title=without_latex(keys.title),
        place=spot.place,
        text=text,
        recipe=data.recipe(printed),
        working=names.working,
        names=names.meanings,
        require=tuple(Condition(test, f"the condition '{text}' is not met") for test, text in tests if test),
        questions=tuple(questions.values()),
        derivations=nearest([keys, assignment], "derivations", True),
        has_data_file=nearest([keys, assignment], "data_file", False),
        doubts=_doubts(names.table),
        solution=names.template(spot["solution"], keys.solution) if keys.solution else None,
        sentences=reader.sentences,
    )


def _doubts(table: FrequencyTable | None) -> tuple[str, ...]:
    if not table or not table.doubts:
        return ()
    values, counts = as_typed(table.values), as_typed(table.counts)
    return (
        f"with freq, a {table.doubts[0]} over {values} alone may mean the observations or the table's rows. For the "
        f"observations write sum({counts} * {values}); for the rows, name the terms under define and sum that name.",
    )


def _solve(spot: Spot, names: Names, say: Phrases, own: Mapping[str, Distribution]) -> None:
    def formula(key: str, text: str) -> Expr:
        try:
            found = names.read(text)[0]
        except FormulaError as error:
            raise SolveError(key, str(error)) from None
        if key in _TAKE_NUMBERS and levels_of(found, names.working.levels):
            raise SolveError(key, not_a_number(text.strip()))
        return found

    working = names.working
    columns = frozenset(name for name, kind in working.data.items() if kind == "column")
    try:
        solved = add_solvers(working, Request(spot.value, say, formula, columns, own))
    except SolveError as error:
        if str(error):
            spot[error.key].report(str(error))
        names.is_incomplete = True
        return
    # An author's own name hides the solver's.
    names.meanings |= {name: Name(key) for name, key in solved.items() if name not in working.data}
    if method := next((each for each in ("mle", "mom") if each in spot.value and "freq" in spot.value), None):
        values, counts = parse(spot.value[method].partition("~")[0]), parse(spot.value["freq"])
        names.table = FrequencyTable(working, names.meanings, method, values, counts)
    for solver in solvers_for(spot.value):
        names.reasons |= solver.hint_by_name
