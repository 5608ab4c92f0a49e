"""How a new spec differs from the one that was issued: what was renamed, and what would need new data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from grader.commands import command
from grader.course.assignment import Assignment
from grader.course.seeds import PUBLISHED, private_seed
from grader.digests import digest
from grader.documents.layout import Handout, Layout, number_in
from grader.exchange.sources import Sources
from grader.formula.numbers import Undefined
from grader.spec.model import Problem, Question, Spec
from grader.spec.source import Fault, Place, SpecError
from grader.spec.variant import Variant, as_json, from_json
from grader.store.records import IssuedProblem, IssuedVariant, Memo, Override

_CHECKED = "version"  # the memo that names the last spec which all issued data were found to fit
_SAMPLES = 5  # students on whose data two questions must agree to be the same


def fingerprint(seed: str, problem: Problem) -> str:
    return digest(seed if problem.recipe.is_random else "", problem.recipe.fingerprint)


@dataclass
class SpecChanges:
    renamed: dict[str, str] = field(default_factory=dict)  # the earlier names of problems and questions, by the new
    extended: set[str] = field(default_factory=set)  # problems with entries that can be added to the issued data
    redrawn: set[str] = field(default_factory=set)
    surplus: set[str] = field(default_factory=set)  # the problems of pools from which students hold too many
    has_new_versions: bool = False

    def carried_over(self, handout: Handout, problem: Problem) -> IssuedVariant | None:
        """The student's data for this problem, as the new spec names them."""
        old = handout.variants.get(self.renamed.get(problem.id, problem.id))
        if old is None or problem.id in self.redrawn:
            return None
        decimals = dict(old.decimals)
        for question in problem.questions:
            earlier = self.renamed.get(question.name, "").partition(".")[2]
            if earlier in old.decimals:
                decimals[question.id] = old.decimals[earlier]
        data = as_json(problem.recipe.extended(from_json(old.data))) if problem.id in self.extended else old.data
        return replace(old, problem=problem.id, data=data, decimals=decimals)


def compare(assignment: Assignment, sources: Sources, seed: str, reissue: bool) -> SpecChanges:
    """Whatever would take students' data or recorded answers from them is refused without `reissue`."""
    comparison = _Comparison(assignment, sources, seed)
    if assignment.store.fact("spec"):
        comparison.run(reissue)
    assignment.store.put([Memo(_CHECKED, sources.version)])
    return comparison.changes


class _Comparison:
    def __init__(self, assignment: Assignment, sources: Sources, seed: str) -> None:
        self._assignment, self._sources, self._spec = assignment, sources, sources.spec
        self._seeds = [seed] if private_seed(sources.spec) else [seed, *PUBLISHED]
        self._issued = {each.id: each.fingerprint for each in assignment.store.all(IssuedProblem)}
        self.changes = SpecChanges()

    def run(self, reissue: bool) -> None:
        old, new = self._assignment.layout, self._spec.problems
        gone = [each for each in old.problems if each.id not in {problem.id for problem in new}]
        earlier = {each.id: each for each in old.problems}
        faults = list(self._other_versions(old.spec))
        for problem in new:
            if problem.id not in self._issued and (same := next((p for p in gone if _is_renamed(p, problem)), None)):
                gone.remove(same)
                earlier[problem.id] = same
                self.changes.renamed[problem.id] = same.id
                self._assignment.note(f"Problem '{same.id}' is now '{problem.id}', with its data and answers.")
            before = earlier.get(problem.id)
            if cause := self._why_redrawn(problem, before) or (before and self._other_options(before, problem)):
                self.changes.redrawn.add(problem.id)
                faults.append(Fault(problem.place, f"problem '{problem.id}'", cause))
            if problem.id in earlier:
                faults += self._match_questions(old, earlier[problem.id], problem)
        faults += [*self._removals(old, gone), *self._overdrawn_pools()]
        if faults and not reissue:
            path = (self._sources.folder / self._sources.main) if self._sources.folder else self._sources.main
            retitle = ["--retitle"] if old.spec.title != self._spec.title else []
            again = command("build", path, "--out", self._assignment.name, "--reissue", *retitle)
            remedy = f"Undo the change, or if you mean it, run {again} and hand out the new sheets."
            raise SpecError([Fault(each.place, each.field, f"{each.message}. {remedy}") for each in faults])
        if reissue and not faults:
            self._assignment.note("No problem's data changed, so nothing was reissued.")

    def _other_versions(self, old: Spec) -> Iterator[Fault]:
        """More versions than before take nobody's data."""
        before, after = len(old.versions), len(self._spec.versions)
        if before != after and not 0 < before < after:
            self.changes.has_new_versions = True
            self.changes.redrawn |= {each.id for each in self._spec.problems}
            cause = f"sheets were issued in {before} versions" if before else "each student was issued their own data"
            yield Fault(Place(self._sources.main, 1), "versions", cause)

    def _overdrawn_pools(self) -> Iterator[Fault]:
        for pool in self._spec.pools:
            earlier = {self.changes.renamed.get(each, each) for each in pool.problems}
            if any(len(earlier & each.variants.keys()) > pool.count for each in self._assignment.handouts.values()):
                self.changes.surplus.update(pool.problems)
                cause = f"students were issued more than {pool.count} of these, and would lose some"
                yield Fault(Place(self._sources.main, 1), f"the pool of '{pool.problems[0]}'", cause)

    def _other_options(self, old: Problem, new: Problem) -> str:
        """Students answer a multiple by its letters, and a choice by its words."""
        before = {each.id: each for each in old.questions}
        for question in new.questions:
            earlier = before.get(question.id, question)
            places = {option: place for place, option in enumerate(question.choices)}
            if earlier.letters and any(places.get(each, at) != at for at, each in enumerate(earlier.choices)):
                return (
                    f"the options of '{question.id}' have moved, so the letters on the issued sheets would mean others"
                )
            if gone := [each for each in earlier.choices if each not in places]:
                self._assignment.note(
                    f"{question.name} no longer has the option '{gone[0]}'. Answers in those words go to review."
                )
        return ""

    def _why_redrawn(self, problem: Problem, old: Problem | None) -> str:
        issued = self._issued.get(old.id if old else problem.id)
        if issued is None:
            return ""
        recipes = [problem, old] if old and problem.recipe.keeps_data_of(old.recipe) else [problem]
        found = [(seed, each) for seed in self._seeds for each in recipes if fingerprint(seed, each) == issued]
        if not found:
            return "its data or the seed changed after it was issued"
        if found[0][0] in PUBLISHED:
            self._assignment.note(
                "The issued data were drawn with a seed that was published, so a student could work out their key. "
                "They are kept. For new data, give the spec a seed of your own and build with --reissue."
            )
        if found[0][1] is not problem:
            self.changes.extended.add(problem.id)
        if self._sources.version == self._assignment.store.memo(_CHECKED) and old and not self.changes.renamed:
            return ""
        for handout in self._assignment.handouts.values():
            try:
                if variant := self._variant(handout, problem):
                    variant.check()
            except Undefined as error:
                return f"the data issued to {handout.student.id} no longer fit it ({error})"
        return ""

    def _variant(self, handout: Handout, problem: Problem) -> Variant | None:
        kept = self.changes.carried_over(handout, problem)
        return replace(handout, variants={problem.id: kept}).variant(problem) if kept else None

    def _match_questions(self, layout: Layout, old: Problem, new: Problem) -> Iterator[Fault]:
        """A question that asks the same under another id keeps its label, and so its answers."""
        gone = {each.id: each for each in old.questions}
        added = []
        for question in new.questions:
            if (same := gone.pop(question.id, None)) is None:
                added.append(question)
            elif same.name != question.name:
                self.changes.renamed[question.name] = same.name
        for question in list(added):
            alike = [each for each in gone.values() if self._asks_the_same(old, each, new, question)]
            if not alike and question.kind == "manual" and [each.kind for each in added].count("manual") == 1:
                alike = [each for each in gone.values() if each.kind == "manual"]
            if alike:
                self.changes.renamed[question.name] = gone.pop(alike[0].id).name
                added.remove(question)
                self._assignment.note(f"Question {alike[0].name} is now {question.name}, with its answers.")
        lost = [each.id for each in gone.values() if layout.labels[each.name] in self._answered()]
        if lost and added and new.id not in self.changes.redrawn:
            cause = (
                f"the answers to '{lost[0]}' would no longer count, as '{added[0].id}' asks something else. To keep "
                f"them, change its id and its value in two steps"
            )
            yield Fault(new.place, f"problem '{new.id}'", cause)
        elif lost:
            self._assignment.note(f"Answers to {', '.join(lost)} in problem '{old.id}' are kept, and no longer count.")

    def _asks_the_same(self, old: Problem, before: Question, new: Problem, after: Question) -> bool:
        if before.kind != after.kind:
            return False
        if before.prompt.source == after.prompt.source:
            return True
        if before.kind == "manual" or new.id in self.changes.redrawn:
            return False
        handouts = [each for each in self._assignment.handouts.values() if old.id in each.variants]
        pairs = [(each.variant(old), self._variant(each, new)) for each in islice(handouts, _SAMPLES)]
        if before.has_variables or after.has_variables:
            return before.formula == after.formula
        return all(
            second and list(map(first.answer, before.as_marked)) == list(map(second.answer, after.as_marked))
            for first, second in pairs
        )

    def _removals(self, layout: Layout, gone: Sequence[Problem]) -> Iterator[Fault]:
        """Taking out a problem that nobody has answered is harmless, unless another takes its place."""
        known: Mapping[str, str] = self._issued | self.changes.renamed
        is_replaced = any(problem.id not in known for problem in self._spec.problems)
        answered = set(map(number_in, self._answered())) if gone else set()
        for problem in gone:
            if is_replaced or layout.numbers[problem.id] in answered:
                cause = (
                    f"it was issued for '{layout.spec.title}' and this spec lacks it, so answers to it would no longer "
                    "count. Another homework needs a folder of its own"
                )
                yield Fault(Place(self._sources.main, 1), f"problem '{problem.id}'", cause)

    def _answered(self) -> set[str]:
        entries = [each for each in self._assignment.received() if each.state in ("counted", "held")]
        decided = {each.label for each in self._assignment.store.all(Override)}
        return decided | {label for each in entries for label in each.answers}


def _is_renamed(old: Problem, new: Problem) -> bool:
    shared = {each.id for each in old.questions} & {each.id for each in new.questions}
    return new.recipe.keeps_data_of(old.recipe) and (bool(shared) or old.text.source == new.text.source)
