"""Issuing data. What was issued is frozen: building again only adds to it, unless told to reissue."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.course.assignment import Assignment, now
from grader.digests import digest
from grader.documents.advice import theme_advice
from grader.documents.layout import Handout, Layout
from grader.documents.proofreading import proofread
from grader.exchange.sources import Sources
from grader.formula.numbers import Undefined
from grader.marking.precision import Clash
from grader.marking.screening import Screen, described, pilot
from grader.people import Student, sheet_code
from grader.spec.model import Problem
from grader.spec.source import Fault, SpecError
from grader.spec.variant import Variant, as_json
from grader.store.records import Fact, Issue, IssuedProblem, IssuedVariant, Label, Score, SpecFile
from grader.workers import Workers

_GIVE_UP_AFTER = 5  # students for whom no unused variant was found


@dataclass(frozen=True)
class _Order:
    student: str
    issue: int
    kept: Handout | None  # with only the variants that stay


@dataclass(frozen=True)
class Settled:
    record: IssuedVariant
    answers: Mapping[str, str]  # by question name, as on the key
    unmet: Sequence[Clash] = ()
    frozen_decimals: Sequence[str] = ()  # questions for which the spec now asks otherwise than the sheet


def issue(
    assignment: Assignment,
    sources: Sources,
    roster: Sequence[Student],
    workers: Workers,
    reissue: bool = False,
    make_up: Collection[str] = (),
) -> dict[str, dict[str, str]]:
    """Brings the store up to this spec and roster, without committing. Returns each student's answers."""
    layout, store, notes = assignment.laid_out(sources), assignment.store, assignment.folder.notes
    spec, handouts = layout.spec, assignment.handouts
    redrawn = _changed_problems(assignment, layout, reissue)
    students = {key: handout.student for key, handout in handouts.items()} | {each.id: each for each in roster}
    orders = []
    for student in students:
        held = handouts.get(student)
        fresh = {problem.id for problem in spec.problems} if student in make_up else redrawn
        kept = held and replace(held, variants={key: each for key, each in held.variants.items() if key not in fresh})
        orders.append(_Order(student, held.issue + bool(fresh) if held else 1, kept))
    pilots = {problem.id: pilot(spec.seed, problem) for problem in spec.problems}
    advice = {key: proofread(each.sample) for key, each in pilots.items()}
    work = partial(_settle, sources, {key: each.screen.skipped for key, each in pilots.items()})
    results = workers.map("Drawing data", work, orders, 0.0015 * len(spec.problems))
    settled = {order.student: result for order, result in zip(orders, results, strict=True)}
    issued = store.all(IssuedVariant)
    notes += theme_advice(spec)
    for problem in spec.problems:
        taken = {each.data for each in issued if each.problem == problem.id}
        drawn = [order for order in orders if not order.kept or problem.id not in order.kept.variants]
        shared = _redraw_duplicates(pilots[problem.id].screen, drawn, settled, taken)
        notes += advice[problem.id] + _remarks(
            problem, pilots[problem.id].warnings, [each[problem.id] for each in settled.values()], shared
        )

    was_graded = bool(store.all(Score))
    if was_graded and (redrawn or make_up):
        notes.append("results/ still shows the marks on the old data. `grader grade` brings it up to date.")
    store.put(students.values())
    store.put(each.record for by_problem in settled.values() for each in by_problem.values())
    store.put(
        Issue(order.student, order.issue, _code(spec.seed, students[order.student], order, settled), now())
        for order in orders
        if not order.kept or order.kept.issue != order.issue
    )
    store.put(IssuedProblem(each.id, layout.numbers[each.id], _fingerprint(layout, each)) for each in spec.problems)
    store.put(Label(*pair) for pair in layout.labels.items())
    store.delete(SpecFile)
    store.put(SpecFile(*pair) for pair in sources.held.items())
    store.put([Fact("spec", sources.main)])
    return {
        student: {name: text for each in by_problem.values() for name, text in each.answers.items()}
        for student, by_problem in settled.items()
    }


def _fingerprint(layout: Layout, problem: Problem) -> str:
    return digest(layout.spec.seed if problem.recipe.is_random else "", problem.recipe.fingerprint)


def _changed_problems(assignment: Assignment, layout: Layout, reissue: bool) -> set[str]:
    """Those whose data would now be drawn otherwise. That is refused without `reissue`."""
    issued = {each.id: each.fingerprint for each in assignment.store.all(IssuedProblem)}
    causes = {}
    for problem in layout.spec.problems:
        if problem.id in issued and issued[problem.id] != _fingerprint(layout, problem):
            causes[problem] = "its data or the seed changed after it was issued"
        elif problem.id in issued and layout.sources.version != assignment.store.fact("version"):
            for handout in assignment.handouts.values():
                try:
                    if problem.id in handout.variants:
                        handout.variant(problem).check()
                except Undefined as error:
                    causes[problem] = f"the data issued to {handout.student.id} no longer fit it ({error})"
                    break
    if causes and not reissue:
        remedy = "Undo the change, or build with --reissue to draw new data for it and hand out new sheets"
        raise SpecError([Fault(p.place, f"problem '{p.id}'", f"{cause}. {remedy}.") for p, cause in causes.items()])
    if reissue and not causes and issued:
        assignment.folder.notes.append("No problem's data changed, so nothing was reissued.")
    assignment.store.put([Fact("version", layout.sources.version)])
    return {problem.id for problem in causes}


def _settle(sources: Sources, skipped: Mapping[str, frozenset[Clash]], order: _Order) -> dict[str, Settled]:
    settled = {}
    for problem in sources.spec.problems:
        if order.kept and problem.id in order.kept.variants:
            settled[problem.id] = _settled(order.kept.variant(problem), order.kept.variants[problem.id])
        else:
            settled[problem.id] = _drawn(Screen(sources.spec.seed, problem, skipped[problem.id]), order)
    return settled


def _drawn(screen: Screen, order: _Order, taken: Collection[str] = ()) -> Settled:
    screened = screen.issue(order.student, order.issue, taken)
    variant = screened.variant
    record = IssuedVariant(order.student, screen.problem.id, order.issue, as_json(variant.data), "{}", variant.carry)
    return replace(_settled(variant, record), unmet=screened.unmet)


def _settled(variant: Variant, record: IssuedVariant) -> Settled:
    questions = variant.problem.questions
    decimals = json.loads(record.decimals) | {each.id: variant.decimals(each) for each in questions}
    return Settled(
        replace(record, decimals=json.dumps(decimals)),
        {each.name: variant.key_text(each) for each in questions},
        frozen_decimals=[each.id for each in questions if each.decimals not in (None, decimals[each.id])],
    )


def _redraw_duplicates(
    screen: Screen, orders: Sequence[_Order], settled: Mapping[str, dict[str, Settled]], taken: set[str]
) -> int:
    """Returns how many students still have data that were issued before."""
    key, shared = screen.problem.id, 0
    for order in sorted(orders, key=lambda each: each.student) if screen.problem.recipe.is_random else ():
        if settled[order.student][key].record.data in taken and shared < _GIVE_UP_AFTER:
            settled[order.student][key] = _drawn(screen, order, taken)
        shared += settled[order.student][key].record.data in taken
        taken.add(settled[order.student][key].record.data)
    return shared


def _remarks(problem: Problem, warnings: Sequence[Clash], settled: Sequence[Settled], shared: int) -> list[str]:
    remarks = []
    if not problem.recipe.is_random and len(settled) > 1:
        remarks.append(f"Problem '{problem.id}' has fixed data, so every student has the same.")
    if shared:
        remarks.append(f"Problem '{problem.id}' has too few variants: {shared} student(s) share data with a classmate.")
    if warnings:
        remarks.append(f"{described(problem, warnings)} in the digits that are asked for. Ask for more decimals.")
    unmet = Counter(clash for each in settled for clash in each.unmet)
    if unmet:
        remarks.append(f"{described(problem, unmet)}, for {sum(bool(each.unmet) for each in settled)} student(s).")
    if frozen := sorted({question for each in settled for question in each.frozen_decimals}):
        remarks.append(
            f"Problem '{problem.id}': issued sheets keep the decimals they asked for in {', '.join(frozen)}."
        )
    return remarks


def _code(seed: str, student: Student, order: _Order, settled: Mapping[str, Mapping[str, Settled]]) -> str:
    if student.is_anonymous and order.issue == 1:
        return student.id
    data = sorted(each.record.data for each in settled[student.id].values())
    return sheet_code(seed, student.id, str(order.issue), *data)
