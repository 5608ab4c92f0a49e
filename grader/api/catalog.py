"""`list` and `phrases`: what there is to use, read from the code itself."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from grader.api.opening import StrPath
from grader.api.solving import SAMPLE_STUDENT, drawn
from grader.errors import GraderError
from grader.exchange.sources import Sources, shipped_problems
from grader.formula.plain import plain_markdown
from grader.phrases import Phrases
from grader.resources import PROBLEM_SETS, TEMPLATES
from grader.solvers import SOLVERS, Example, SolveError, other_solvers

_USUAL_VALUES = {"percent": "95", "significance": "5"}


@dataclass(frozen=True)
class ShippedProblem:
    id: str
    title: str
    problem_set: str
    path: Path


@dataclass(frozen=True)
class SolverSummary:
    solve: str  # as it is written in a spec
    quantities: dict[str, str]  # each name with what it is
    mistakes: dict[str, str]  # each name with what the student is told


def problems() -> list[ShippedProblem]:
    """The shipped problems, which `use` takes by id."""
    found = []
    for name in dict.fromkeys(shipped_problems().values()):
        document = yaml.load((PROBLEM_SETS / name).read_text("utf-8"), yaml.BaseLoader)
        listed = [each for each in document["problems"] if "id" in each]
        found += [
            ShippedProblem(each["id"], each.get("title", ""), document["title"], PROBLEM_SETS / name) for each in listed
        ]
    return found


def solver_summaries(word: str = "", *, built_in_only: bool = False) -> list[SolverSummary]:
    """Each solver whose `solve` entry holds this word, with its quantities and named mistakes."""
    try:
        solvers = SOLVERS if built_in_only else (*SOLVERS, *other_solvers())
    except SolveError as error:
        raise GraderError(f"The solvers cannot be listed: {error}") from error
    return [_summary(example) for solver in solvers for example in solver.examples if word in example.solve]


def _summary(example: Example) -> SolverSummary:
    keys = f"id: p, text: t, data: {example.data}, solve: {example.solve}, ask: [{{id: one, value: 1}}]"
    text = f"{{title: t, seed: s, problems: [{{{keys}}}]}}"
    (problem,) = Sources("list", {"list": text.encode()}).spec.problems
    quantities = problem.working.quantities
    labels = {
        name: quantities[key].label
        for name, meaning in problem.names.items()
        for key in meaning.names
        if key in quantities and "." not in name and quantities[key].label
    }
    words = {name: plain_markdown(_without_values(label)) for name, label in labels.items()}
    return SolverSummary(example.solve[1:-1], words, {each.name: each.message for each in problem.working.mistakes})


def _without_values(label: str) -> str:
    before, mark, rest = label.partition("⟦")
    key, _, after = rest.partition("⟧")
    return before + _USUAL_VALUES.get(key.rpartition(".")[2], "…") + _without_values(after) if mark else label


@dataclass(frozen=True)
class _Listening(Phrases):
    heard: dict[str, None] = field(default_factory=dict)

    def __call__(self, phrase: str, /, **values: object) -> str:
        self.heard[phrase] = None
        return super().__call__(phrase, **values)


def phrases_of(spec: StrPath) -> dict[str, str]:
    """Every fixed phrase that this spec's students can meet, with its replacement so far, or an empty one."""
    sources, listening = Sources.at(Path(spec)), _Listening()
    replacements = sources.spec.say.replacements
    # Solvers choose their phrases by the problem, so those are heard as one key is put together.
    drawn(Sources(sources.main, sources.held, say=listening), SAMPLE_STUDENT).key()
    return {phrase: replacements.get(phrase) or "" for phrase in (*_written_phrases(), *listening.heard)}


def _written_phrases() -> Iterator[str]:
    """Those that stand in a call of `say`, in the templates and in the code outside the solvers."""
    import jinja2

    for path in sorted([*TEMPLATES.glob("*.html"), *TEMPLATES.glob("web/*.html")]):
        for call in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "say" and call.args:
                first = call.args[0]
                yield from (
                    each.value
                    for each in (first, *first.find_all(jinja2.nodes.Const))
                    if isinstance(each, jinja2.nodes.Const)
                )
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        for node in (
            ast.walk(ast.parse(path.read_text("utf-8"))) if not {"solvers", "cli"} & set(path.parts[-4:-1]) else ()
        ):
            if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).endswith("say"):
                first_argument = node.args[0]
                options = (
                    [first_argument.body, first_argument.orelse]
                    if isinstance(first_argument, ast.IfExp)
                    else [first_argument]
                )
                yield from (str(each.value) for each in options if isinstance(each, ast.Constant))
