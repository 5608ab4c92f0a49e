"""Reading a whole spec."""

import hashlib
import re
from collections.abc import Callable, Iterable
from string import ascii_uppercase
from typing import TypeVar

from grader.errors import GraderError
from grader.formula.functions import FUNCTIONS
from grader.formula.numbers import Number
from grader.phrases import Phrases
from grader.solvers.distributions import BUILT_IN, Distribution, own
from grader.solvers.distributions.own.deriver import Deriver
from grader.solvers.steps import SolveError
from grader.spec.data import beside, is_name
from grader.spec.draws import draw_counts
from grader.spec.markdown import images, tidied, without_latex
from grader.spec.model import Deadline, Pool, Problem, Spec
from grader.spec.pools import listed_problems
from grader.spec.problems import read_problem
from grader.spec.reading import Files
from grader.spec.reuse import Reuse
from grader.spec.schema import AssignmentKeys, DistributionKeys
from grader.spec.source import Fault, Map, SpecError, Spot, read_yaml
from grader.spec.times import read_moment, read_zone
from grader.spec.validation import validated

THEME = "theme"
_CODE = re.compile("`[^`]+`")
Result = TypeVar("Result")


def load(files: Files, say: Phrases | None = None) -> Spec:
    """Raises SpecError with every mistake that it finds. `say` stands in for the spec's own phrases."""
    faults: list[Fault] = []
    root = read_yaml(files.read(files.main), files.main, faults)
    keys = validated(AssignmentKeys, root) or AssignmentKeys.model_construct(title="", seed="", problems=[])
    say = say or Phrases(_phrases(root["phrases"], keys, files), keys.decimal_mark)
    with Deriver() as deriver:
        problems, pools = _problems(root, keys, files, say, deriver)
    zone = _reported(root["timezone"], lambda: read_zone(keys.timezone)) if keys.timezone else None
    due = _reported(root["due"], lambda: read_moment(keys.due, zone))
    if keys.late_penalty and not due:
        root["late_penalty"].report("this needs a due date and zone: due: 2027-01-15 23:59, timezone: Europe/Berlin.")
    share, _, period = (keys.late_penalty or "0%").partition("%")
    wanted = [(root["logo"], keys.logo)] if keys.logo else []
    wanted += [(root["instructions"], path) for path in images(keys.instructions)]
    wanted += [(root, path) for path in files.below(THEME)]
    for problem in problems:
        texts = [problem.text, *(question.prompt for question in problem.questions), *problem.explanations]
        spot = Spot(None, problem.place, f"problem '{problem.id}'", faults)
        wanted += [(spot, path) for text in texts for path in images(text.source)]
    assets = {path: _asset(spot, files, path) for spot, path in wanted}
    if faults:
        raise SpecError(faults)
    return Spec(
        title=without_latex(keys.title),
        seed=keys.seed,
        course=keys.course,
        instructions=tidied(keys.instructions),
        paper=keys.paper,
        language=keys.language,
        due=keys.due,
        zone=zone or (due.tzinfo if due else None),
        deadline=Deadline(due, Number(share.strip()) / 100, bool(period)) if due else None,
        resubmissions=keys.resubmissions,
        holds_feedback=keys.feedback == "held",
        offers_practice=keys.practice,
        duration=keys.duration,
        has_cover=bool(keys.duration) if keys.cover is None else keys.cover,
        logo=keys.logo,
        say=say,
        assets=assets,
        problems=tuple(problems),
        pools=tuple(pools),
        versions=tuple(ascii_uppercase[: keys.versions or 0]),
    )


def _reported(spot: Spot, read: Callable[[], Result]) -> Result | None:
    try:
        return read()
    except SpecError:
        raise
    except (GraderError, SolveError) as error:
        spot.report(str(error))
        return None


def _asset(spot: Spot, files: Files, path: str) -> bytes:
    return _reported(spot, lambda: files.read(path)) or b""


def _phrases(spot: Spot, keys: AssignmentKeys, files: Files) -> dict[str, str]:
    if isinstance(keys.phrases, str):
        path, naming = beside(spot, keys.phrases), spot
        spot = _reported(spot, lambda: read_yaml(files.read(path), path, naming.faults)) or spot["none"]
    written = spot.value or {}
    if not isinstance(written, dict) or not all(isinstance(each, str | None) for each in written.values()):
        spot.report("write lines of 'phrase': 'replacement' here. `grader phrases` writes such a file.")
        return {}
    # Solvers typeset what stands in backticks as a formula in their own names.
    changed = [key for key, text in written.items() if not set(_CODE.findall(text or "")) <= set(_CODE.findall(key))]
    for key in changed:
        spot[key].named("phrases").report("keep what stands between `backticks` exactly as it is.")
    return {key: text for key, text in written.items() if key not in changed}


def _problems(
    root: Spot, keys: AssignmentKeys, files: Files, say: Phrases, deriver: Deriver
) -> tuple[list[Problem], list[Pool]]:
    reuse = Reuse(files)
    entries = [
        (entry, [reuse.resolved(each) for each in entry.problems]) for entry in listed_problems(root["problems"])
    ]
    named = [
        (
            entry,
            [spot.named(f"problem '{spot['id'].value}'") if spot["id"].value else spot for spot in resolved if spot],
        )
        for entry, resolved in entries
    ]
    every = [spot for _, spots in named for spot in spots]
    distributions, laws = _distributions(root, reuse.documents.values(), every, files, deriver)
    problems, pools = dict[str, Problem](), []
    for entry, spots in named:
        members = []
        for spot in spots:
            if problem := read_problem(spot, keys, files, say, distributions, laws):
                members.append(problem)
                if problems.setdefault(problem.id.casefold(), problem) is not problem:
                    spot.report("another problem has this id. Give each its own.")
        pools += [entry.pool_of(members)] if entry.count else []
    return list(problems.values()), pools


def _distributions(
    root: Spot, documents: Iterable[Spot], problems: list[Spot], files: Files, deriver: Deriver
) -> tuple[dict[str, Distribution], dict[str, str]]:
    """The spec's own, and those of other files that its problems name."""
    words = set(re.findall(r"\w+", str([(spot["data"].value, spot["solve"].value) for spot in problems])))
    spots = {
        name: document["distributions"][name]
        for document in (*documents, root)
        if isinstance(document["distributions"].value, Map)
        for name in list(document["distributions"].value)[:10]
        if document is root or name in words
    }
    declared, laws = {}, {}
    for name, spot in spots.items():
        keys = validated(DistributionKeys, spot) if is_name(spot, name) else None
        if name in FUNCTIONS or name in draw_counts(BUILT_IN):
            spot.report(f"'{name}' is built in. Give yours another name.")
        elif keys and (found := _distribution(spot, name, keys, files, deriver)):
            declared[name], laws[name] = found, keys.model_dump_json()
    if len(declared) < len(spots):
        raise SpecError(root.faults)  # each use of it would only repeat the fault
    return declared, laws


def _distribution(spot: Spot, name: str, keys: DistributionKeys, files: Files, deriver: Deriver) -> Distribution | None:
    table = keys.pmf if isinstance(keys.pmf, dict) else {}
    if bool(keys.pdf) == bool(keys.pmf) or not (table or keys.support):
        spot.report("give either pdf or pmf, and support: [low, high] unless the pmf is a table.")
        return None
    density = "" if table else str(keys.pdf or keys.pmf)
    declaration = own.OwnDeclaration(name, density, not keys.pdf, keys.support or (), keys.parameters, table)
    memory = hashlib.sha256((name + keys.model_dump_json()).encode()).hexdigest()

    def derive(density: own.Density, methods: tuple[str, ...]) -> str:
        # The first release kept one derivation for both methods, under the bare digest.
        earlier = None if density.known else files.remembered(memory)
        place = f"{memory} {'+'.join(methods)}({','.join(density.known)})"
        if not (earlier or files.remembered(place)):
            files.remember(place, deriver.derive(density, methods))
        return earlier or files.remembered(place) or ""

    def checked() -> Distribution:
        if not (files.remembered(memory) or files.remembered(f"{memory} checked")):
            own.Density(declaration).check()
            files.remember(f"{memory} checked", "yes")
        return own.distribution(declaration, derive)

    return _reported(spot, checked)
