"""Writes docs/reference.md from the code: `python tools/reference.py`. A test fails when it is stale."""

from pathlib import Path

import grader
from grader.formula.functions import FUNCTIONS
from grader.solvers.distributions import BUILT_IN
from grader.spec import schema

PATH = Path(__file__).parents[1] / "docs" / "reference.md"
_LEVELS = {
    "Assignment": schema.AssignmentKeys,
    "Problem": schema.ProblemKeys,
    "A pool": schema.PoolKeys,
    "Question": schema.QuestionKeys,
    "At any of the three levels (the nearest wins)": schema.Settings,
    "An entry of `define`": schema.DefinitionKeys,
    "An entry of `choices`": schema.OptionKeys,
    "An entry of `variables`": schema.VariableKeys,
    "An entry of `mistakes`": schema.OwnMistake,
    "`csv`": schema.CsvKeys,
    "An entry of `distributions`": schema.DistributionKeys,
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def sections():
    yield "# Reference\n\nGenerated from the code by `tools/reference.py`. [Writing a spec](spec.md) explains these."
    yield "## Keys"
    for title, model in _LEVELS.items():
        own = {
            name: each
            for name, each in model.model_fields.items()
            if model is schema.Settings or name not in schema.Settings.model_fields
        }
        rows = [[f"`{name}`", "yes" * each.is_required(), each.description] for name, each in own.items()]
        yield f"### {title}\n\n{table(['Key', 'Required', 'Meaning'], rows)}"
    yield "## Functions"
    yield table(["Function", "Gives"], [[f"`{name}`", each.help] for name, each in FUNCTIONS.items() if each.help])
    yield "## Draws\n\nEach takes an optional count last, and then gives a column."
    draws = [
        "integer(low, high)",
        "pick(values)",
        *(f"{name}({', '.join(each.draw_arguments)})" for name, each in BUILT_IN.items()),
    ]
    yield ", ".join(f"`{draw}`" for draw in draws) + "."
    yield "`sample(low, high, n)` draws distinct integers, and `shuffle(column)` reorders a column."
    solvers = grader.solver_summaries(built_in_only=True)
    yield "## Quantities\n\n`grader list ols` or `grader list gamma` explains each name of a solver."
    yield table(["`solve`", "Names"], [[f"`{each.solve}`", f"`{' '.join(each.quantities)}`"] for each in solvers])
    yield "## Named mistakes"
    mistakes = {}
    for solver in solvers:
        for name, message in solver.mistakes.items():
            mistakes.setdefault(name, message)
    yield table(["Mistake", "What the student reads, for example"], [list(pair) for pair in mistakes.items()])
    yield "## Shipped problems"
    yield table(["Id", "Title", "Set"], [[f"`{each.id}`", each.title, each.path.name] for each in grader.problems()])


def text():
    return "\n\n".join(sections()) + "\n"


if __name__ == "__main__":
    PATH.write_text(text(), "utf-8")
