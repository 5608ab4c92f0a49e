"""Issuing data. What was issued is frozen: building again only adds to it, unless told to reissue."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.course.allotting import deal_versions, problems_for
from grader.course.assignment import Assignment, now
from grader.course.keys import cached_key
from grader.course.release import is_released
from grader.course.seeds import SEED, seed_for
from grader.course.spec_changes import SpecChanges, compare, fingerprint
from grader.documents.advice import theme_advice
from grader.documents.layout import Handout, Layout
from grader.documents.proofreading import proofread
from grader.exchange.sources import Sources
from grader.marking.precision import Clash
from grader.marking.screening import Screen, described, needs_digits, pilot
from grader.people import Student, sheet_code
from grader.spec.model import Problem, Spec
from grader.spec.variant import Variant, as_json
from grader.store.database import Store
from grader.store.records import Fact, Issue, IssuedProblem, IssuedVariant, Label, Memo, Release, Score, SpecFile
from grader.workers import Workers

SPEC_PATH = "spec path"  # the memo that says where the spec lay, for messages
_SECONDS_A_PROBLEM = 0.0015
_GIVE_UP_AFTER = 5  # students for whom no unused variant was found


@dataclass(frozen=True)
class _Order:
    student: str
    issue: int
    kept: Handout | None  # with only the variants that stay
    version: str
    problems: tuple[str, ...]  # the ids of those that the student gets

    @property
    def drawn_for(self) -> str:
        return _drawn_for(self.student, self.version)


def _drawn_for(student: str, version: str) -> str:
    return f"version {version}" if version else student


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
) -> None:
    """Brings the ledger up to this spec and roster."""
    store, notes, spec, handouts = assignment.store, assignment.notes, sources.spec, assignment.handouts
    seed = seed_for(assignment, spec)
    changes = compare(assignment, sources, seed, reissue)
    layout = assignment.laid_out(sources, changes.renamed)
    students = {key: handout.student for key, handout in handouts.items()} | {each.id: each for each in roster}
    everyone = _orders(assignment, spec, seed, students, changes, make_up)
    # One student's data are drawn for each version. Someone who holds them already comes first.
    leaders: dict[str, _Order] = {}
    for order in sorted(everyone, key=lambda each: not each.kept):
        leaders.setdefault(order.drawn_for, order)
    orders, seconds = list(leaders.values()), _SECONDS_A_PROBLEM * len(spec.problems)
    workers.warm_up(partial(_load, sources), sum(not each.kept for each in orders), seconds)
    pilots = {problem.id: pilot(seed, problem) for problem in spec.problems}
    advice = {key: proofread(each.sample) for key, each in pilots.items()}
    is_edited = bool(handouts) and assignment.layout.sources.version != sources.version
    work = partial(_settle, sources, seed, {key: each.screen.skipped for key, each in pilots.items()}, is_edited)
    results = workers.map("Drawing data", work, orders, seconds)
    settled = {order.student: result for order, result in zip(orders, results, strict=True)}
    issued = store.all(IssuedVariant)
    notes += theme_advice(spec)
    for problem in spec.problems:
        taken = {each.data for each in issued if each.problem == problem.id}
        having = [order for order in orders if problem.id in order.problems]
        drawn = [order for order in having if not order.kept or problem.id not in order.kept.variants]
        shared = _redraw_duplicates(pilots[problem.id].screen, drawn, settled, taken)
        own = [settled[order.student][problem.id] for order in having]
        notes += advice[problem.id] + _remarks(problem, pilots[problem.id].warnings, own, shared)
    for order in everyone:
        if order.student not in settled:
            settled[order.student] = _shared(settled[leaders[order.drawn_for].student], order)
        for problem_id in handouts[order.student].variants.keys() & changes.surplus if order.kept else ():
            if problem_id not in order.problems:
                store.delete(IssuedVariant, order.student, problem_id)

    if store.all(Score) and (changes.redrawn or make_up):
        notes.append(f"results/ still shows the marks on the old data. {assignment.command('grade')} renews it.")
    store.put(students.values())
    store.put(each.record for by_problem in settled.values() for each in by_problem.values())
    store.put(
        Issue(order.student, order.issue, _code(seed, students[order.student], order, settled), now(), order.version)
        for order in everyone
        if not order.kept or order.kept.issue != order.issue
    )
    _store_spec(store, layout, seed, changes.renamed.values())
    assignment.forget()
    for student, by_problem in settled.items():
        answers = {layout.labels[name]: text for each in by_problem.values() for name, text in each.answers.items()}
        store.put([cached_key(layout, assignment.handouts[student], answers)])


def _orders(
    assignment: Assignment,
    spec: Spec,
    seed: str,
    students: Mapping[str, Student],
    changes: SpecChanges,
    make_up: Collection[str],
) -> list[_Order]:
    """A make-up has data of its own, and so no version. So has someone who joins after solutions are out."""
    handouts, orders = assignment.handouts, []
    versions = {key: each.version for key, each in handouts.items() if not changes.has_new_versions}
    versions |= dict.fromkeys(make_up, "")
    if changes.has_new_versions or not (is_released(assignment) or assignment.store.all(Release)):
        versions |= deal_versions(spec, versions, [each for key, each in students.items() if key not in versions])
    for student in students:
        held, version = handouts.get(student), versions.get(student, "")
        had = [each.id for each in spec.problems if held and changes.renamed.get(each.id, each.id) in held.variants]
        problems = problems_for(spec, seed, _drawn_for(student, version), had)
        kept, number = None, 1
        if held:
            carried = [] if student in make_up else [changes.carried_over(held, each) for each in problems]
            kept = replace(held, variants={each.problem: each for each in carried if each})
            is_fresh = student in make_up or changes.has_new_versions or (changes.redrawn | changes.surplus) & set(had)
            number = assignment.store.highest(Issue, "number", student) + 1 if is_fresh else held.issue
        orders.append(_Order(student, number, kept, version, tuple(each.id for each in problems)))
    return orders


def _shared(settled: Mapping[str, Settled], order: _Order) -> dict[str, Settled]:
    """A version's data, as this student's."""
    issues = {key: each.issue for key, each in order.kept.variants.items()} if order.kept else {}
    return {
        key: replace(each, record=replace(each.record, student=order.student, issue=issues.get(key, order.issue)))
        for key, each in settled.items()
    }


def _store_spec(store: Store, layout: Layout, seed: str, former_names: Iterable[str]) -> None:
    for name in former_names:
        store.delete(IssuedProblem, name)
    store.put(IssuedProblem(each.id, layout.numbers[each.id], fingerprint(seed, each)) for each in layout.problems)
    store.put(Label(*pair) for pair in layout.labels.items())
    for each in store.all(SpecFile):
        if each.path not in layout.sources.held:
            store.delete(SpecFile, each.path)
    store.put(SpecFile(*pair) for pair in layout.sources.held.items())
    store.put([Fact("spec", layout.sources.main), Fact(SEED, seed)])
    if layout.sources.folder:
        store.put([Memo(SPEC_PATH, str(layout.sources.folder / layout.sources.main))])


def _load(sources: Sources) -> None:
    _ = sources.spec


def _settle(
    sources: Sources, seed: str, skipped: Mapping[str, frozenset[Clash]], is_edited: bool, order: _Order
) -> dict[str, Settled]:
    settled = {}
    for problem in (each for each in sources.spec.problems if each.id in order.problems):
        if order.kept and problem.id in order.kept.variants:
            variant, record = order.kept.variant(problem), order.kept.variants[problem.id]
            if is_edited and record.carry == 0 and needs_digits(variant):
                record = replace(record, carry=None)  # the student's sheet did not ask for them
            settled[problem.id] = _settled(variant, record)
        else:
            settled[problem.id] = _drawn(Screen(seed, problem, skipped[problem.id]), order)
    return settled


def _drawn(screen: Screen, order: _Order, taken: Collection[str] = ()) -> Settled:
    screened = screen.issue(order.drawn_for, order.issue, taken)
    variant = screened.variant
    record = IssuedVariant(order.student, screen.problem.id, order.issue, as_json(variant.data), {}, variant.carry)
    return replace(_settled(variant, record), unmet=screened.unmet)


def _settled(variant: Variant, record: IssuedVariant) -> Settled:
    questions = variant.problem.questions
    decimals = record.decimals | {each.id: variant.decimals(each) for each in questions}
    return Settled(
        replace(record, decimals=decimals),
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
    if problem.working.data and not problem.recipe.is_random and len(settled) > 1:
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
