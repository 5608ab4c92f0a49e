"""The class's keys, and a quick look at whose key some answers fit. Marks never come from here."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from grader.course.assignment import PROGRAM_VERSION, Assignment
from grader.course.cells import as_decimal
from grader.digests import digest
from grader.documents.layout import Handout, Layout
from grader.formula.numbers import Undefined
from grader.store.records import Answers, CachedKey, IssuedVariant

_NEAR = 0.005  # of the key
_MAX_HOLDERS = 50  # a key that more students share points at nobody


def cached_key(layout: Layout, handout: Handout, answers: Answers) -> CachedKey:
    inputs = digest(PROGRAM_VERSION, layout.sources.version, layout.labels, handout.stamp)
    return CachedKey(handout.student.id, inputs, answers)


def _key_of(layout: Layout, handout: Handout) -> Answers:
    key: Answers = {}
    for problem in layout.problems_of(handout):
        variant = handout.variant(problem)
        key |= {layout.labels[question.name]: variant.key_text(question) for question in problem.questions}
    return key


def _decimals(key: str) -> int:
    return len(key.partition(".")[2])


def _fits(text: str, key: str) -> bool:
    typed, right = as_decimal(text), as_decimal(key)
    if typed is None or right is None:
        return bool(key) and text.casefold() == key.casefold()
    room = 1.5 * 10.0 ** -_decimals(key) if _decimals(key) else 0.5
    return abs(float(typed) - float(right)) <= max(room, _NEAR * abs(float(right)))


def fitting(answers: Mapping[str, str], key: Mapping[str, str]) -> set[str]:
    """The labels whose answers are about the key's."""
    return {label for label, text in answers.items() if _fits(text, key.get(label, ""))}


class Keys:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._known: dict[str, Answers] = {}

    def of(self, student: str) -> Answers:
        if student not in self._known:
            assignment = self._assignment
            wanted = cached_key(assignment.layout, assignment.handout(student), {})
            found = assignment.store.get(CachedKey, student)
            if found is None or found.inputs != wanted.inputs:
                found = CachedKey(student, wanted.inputs, _key_of(assignment.layout, assignment.handout(student)))
                assignment.store.put([found])
            self._known[student] = found.answers
        return self._known[student]

    def forget(self, student: str) -> None:
        """Call it when their data have changed."""
        self._known.pop(student, None)
        self.__dict__.pop("_holders", None)
        self.of(student)

    def as_evidence(self, student: str) -> Answers:
        """A key that cannot be worked out says nothing, and must not keep work from being recorded."""
        try:
            return self.of(student)
        except Exception:  # marking meets the same fault, and reports it
            return {}

    def before_reissue(self, student: str, problem_id: str) -> Answers:
        """The key to the data that the student held before their present ones, as far as the spec still fits them."""
        layout, handout = self._assignment.layout, self._assignment.handout(student)
        earlier = self._assignment.store.all(IssuedVariant, student, problem_id)[-2:-1]
        problem = next(each for each in layout.problems if each.id == problem_id)
        if not earlier:
            return {}
        try:
            variant = Handout(handout.student, earlier[0].issue, "", {problem_id: earlier[0]}).variant(problem)
            return {layout.labels[question.name]: variant.key_text(question) for question in problem.questions}
        except (Undefined, LookupError, TypeError):
            return {}

    def are_mostly_right(self, answers: Mapping[str, str], student: str) -> bool:
        key = self.as_evidence(student)
        return 2 * len(fitting(answers, key)) > sum(1 for label, text in answers.items() if text and key.get(label))

    def fit_better(self, answers: Mapping[str, str], student: str, than: str) -> bool:
        return len(fitting(answers, self.as_evidence(student))) > len(fitting(answers, self.as_evidence(than)))

    def likelier_owner(self, answers: Mapping[str, str], student: str) -> str | None:
        """A classmate whose key fits most of these numbers, and at least two that the student's own does not."""
        key = self.as_evidence(student)
        numbers = {
            label: text for label, text in answers.items() if text and as_decimal(key.get(label, "")) is not None
        }
        own = fitting(numbers, key)
        return None if 2 * len(own) > len(numbers) else self._best_fit(numbers, own)

    def owner(self, answers: Mapping[str, str]) -> str | None:
        """A student whose key fits most of these numbers, and at least two."""
        numbers = {label: text for label, text in answers.items() if as_decimal(text) is not None}
        return self._best_fit(numbers, set())

    def _best_fit(self, numbers: Mapping[str, str], own: set[str]) -> str | None:
        off = {label: value for label in numbers.keys() - own if (value := as_decimal(numbers[label])) is not None}
        if len(off) < 2:
            return None
        votes: Counter[str] = Counter()
        for label, value in off.items():
            for decimals, holders in self._holders[label].items():
                found = holders.get(round(float(value), decimals), [])
                votes.update(found if len(found) <= _MAX_HOLDERS else ())
        for classmate, count in sorted(votes.items(), key=lambda pair: (-pair[1], pair[0])):
            theirs = len(fitting(numbers, self.as_evidence(classmate))) if count > 1 else 0
            if theirs > len(own) and 2 * theirs > len(numbers):
                return classmate
        return None

    @cached_property
    def _holders(self) -> dict[str, dict[int, dict[float, list[str]]]]:
        """Students by label, by their key's decimals and by its value."""
        holders: dict[str, dict[int, dict[float, list[str]]]] = defaultdict(lambda: defaultdict(dict))
        layout = self._assignment.layout
        numeric = {layout.labels[each.name] for each in layout.questions if each.kind == "number"}
        # These only suggest whom to look at, so the keys need not be checked for being current.
        cached = {each.student: each.answers for each in self._assignment.store.all(CachedKey)}
        one_of_each = {each.version or (student,): student for student, each in self._assignment.handouts.items()}
        for student in one_of_each.values():
            for label, text in (cached.get(student) or self.as_evidence(student)).items():
                if label in numeric and (value := as_decimal(text)) is not None:
                    holders[label][_decimals(text)].setdefault(float(value), []).append(student)
        return holders
