"""Slips that leave a spec valid and yet spoil its sheets."""

from collections.abc import Iterator

from grader.formula.kinds import did_you_mean
from grader.resources import TEMPLATES
from grader.spec.hidden_data import shows_reasoning
from grader.spec.load import THEME
from grader.spec.model import Spec
from grader.spec.variant import Variant

_NEEDED = {
    "page.html": ("code", "a sheet that comes back cannot be tied to its student"),
    "question.html": ("field", "sheets cannot be filled in on a computer"),
}


def advice(sample: Variant) -> Iterator[str]:
    problem, working = sample.problem, sample.problem.working
    templates = [problem.text, *(question.prompt for question in problem.questions)]
    shown = {key for template in templates for name in template.names for key in problem.names[name].names}
    asked = {question.key: question for question in problem.as_marked if question.key}
    entries = problem.recipe.by_name
    yield from problem.recipe.notes

    def behind(keys: set[str]) -> set[str]:
        return keys.union(*(step.formula.names for step in working.steps_for(keys)))

    random = {name for name in working.data if entries[name].is_random} if not problem.recipe.table else set()
    stated = " ".join([*working.conventions, *(template.source for template in templates)])
    # The solver prints known parameters and the point of a prediction itself.
    told = behind(shown | {key for key in working.quantities if f"⟦{key}⟧" in stated})
    for entry in reversed(problem.recipe.entries):
        if entry.name in told:
            told |= entry.formula.names
    for entry in problem.recipe.entries:
        if not entry.is_drawn and entry.formula.names & random <= told:
            told.add(entry.name)
    if hidden := sorted(behind(set(asked)) & random - told):
        yield f"the answers rest on {', '.join(hidden)}, which the text never shows. Add {{{{ {hidden[0]} }}}} to it."
    given_away = {working.origin(key) for key in problem.text.names for key in problem.names[key].names}
    for key, question in asked.items():
        if question.kind == "number" and working.origin(key) in given_away - working.data.keys():
            yield f"the text prints the answer to {question.id}."
    for question in problem.questions:
        if question.lacks_prompt:
            yield f"{question.id} has no prompt, so the sheet says only '{question.prompt.source}' Add prompt: … to it."
        is_explained = question.solution or problem.solution or any(question.reasons)
        if question.choices and not is_explained and not all(shows_reasoning(sample, it) for it in question.as_marked):
            yield (
                f"the key gives no reason for the answer to {question.id}, since its conditions rest on nothing that "
                "students see. Add solution: … to it."
            )
    sizes = [sample.evaluation.value(key) for key in working.quantities if key in ("ols.n", "sample.n")]
    if working.data.get("n") == "number" and sizes and sample.data["n"] not in sizes:
        yield f"n is {sample.data['n']} under data, but the solver counts {sizes[0]} observations."
    used = shown.union(
        *(entry.formula.names for entry in problem.recipe.entries),
        *(quantity.formula.names for quantity in working.quantities.values()),
        *(each.formula_answer.value.names for each in problem.questions if each.formula_answer),
        *(condition.test.names for condition in problem.require),
        *(each.names for each in problem.explanations),
    )
    for name in entries.keys() - used - {"n"}:
        yield f"nothing uses '{name}' under data.{did_you_mean(name, entries.keys() - {name})}"


def theme_advice(spec: Spec) -> Iterator[str]:
    own = {path.removeprefix(f"{THEME}/"): each for path, each in spec.assets.items() if path.startswith(f"{THEME}/")}
    known = [path.name for path in TEMPLATES.glob("*.*")]
    for name, content in own.items():
        is_included = any(name.encode() in other for other in own.values())
        if name.endswith((".css", ".html")) and name not in known and not is_included:
            yield f"{THEME}/{name} replaces no template, so it is not used.{did_you_mean(name, known)}"
        if name in _NEEDED and _NEEDED[name][0].encode() not in content:
            yield f"{THEME}/{name} has no {_NEEDED[name][0]}, so {_NEEDED[name][1]}."
