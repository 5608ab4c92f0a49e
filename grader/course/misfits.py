"""Files whose numbers show that they are not this assignment's, or not under the right headings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from grader.course.cells import as_decimal
from grader.course.keys import Keys, fitting
from grader.store.records import Answers

SEVERAL = 3  # students
_SAMPLE = 60  # students
_FEWEST_NUMBERS = 8
_BY_CHANCE = 0.15  # the share of another assignment's numbers that may fit
_MOSTLY_NEAR, _IN_STEP = 0.9, 0.75  # for unrelated numbers, half of the pairs of students are in step


def misfit(keys: Keys, rows: Mapping[str, Answers], is_proven: bool) -> str:
    """Why these students' rows cannot be right as they stand, if they cannot."""
    sample = list(rows)[:: 1 + len(rows) // _SAMPLE]
    if len(sample) < SEVERAL:
        return ""
    own = {student: keys.as_evidence(student) for student in sample}
    numbers = {student: _numbers(rows[student], own[student]) for student in sample}
    answered = Counter(label for each in numbers.values() for label in each)
    right = {student: fitting(numbers[student], own[student]) for student in sample}
    fits = Counter(label for each in right.values() for label in each)
    missed = [label for label, count in answered.items() if 2 * fits[label] < count]
    displaced = [
        label
        for label in missed
        if answered[label] >= SEVERAL and any(_fits_as(numbers, own, label, other) for other in missed)
    ]
    if len(displaced) > 1:
        return f"most numbers under {' and '.join(displaced)} answer another question. Check its headings"
    if is_proven:  # sheet codes say that it is this assignment's
        return ""
    # A key that everyone shares may have been the same last week.
    personal = [label for label in answered if len({each.get(label) for each in own.values()}) > 1]
    total, fitted = (sum(counts[label] for label in personal) for counts in (answered, fits))
    strong = sum(2 * len(right[student]) > len(numbers[student]) > 1 for student in sample)
    is_chance = fitted < _BY_CHANCE * total and strong < _BY_CHANCE * len(sample)
    is_one_known = any(label not in missed and fits[label] > 1 for label in personal)
    if total >= _FEWEST_NUMBERS and is_chance and not is_one_known and _are_foreign(numbers, own, personal):
        return "its numbers fit almost nobody's key. Check that it belongs to this assignment"
    return ""


def _are_foreign(numbers: Mapping[str, Answers], keys: Mapping[str, Answers], labels: Sequence[str]) -> bool:
    """Wrong work on these data lies near each student's key, or rises and falls with it. A filler does not vary."""
    near, agreeing, pairs = list[bool](), 0, 0
    for label in labels:
        found = [(cells[label], keys[student][label]) for student, cells in numbers.items() if label in cells]
        values = [(float(as_decimal(typed) or 0), float(as_decimal(key) or 0)) for typed, key in found]
        near += [2 * abs(typed - key) <= abs(key) for typed, key in values]
        moves = [(a[0] - b[0]) * (a[1] - b[1]) for a, b in combinations(values, 2) if a[1] != b[1]]
        agreeing += sum(move >= 0 for move in moves)
        pairs += len(moves)
    return sum(near) < _MOSTLY_NEAR * len(near) and agreeing < _IN_STEP * pairs


def _numbers(cells: Answers, key: Answers) -> Answers:
    return {
        label: text
        for label, text in cells.items()
        if as_decimal(text) is not None and as_decimal(key.get(label, "")) is not None
    }


def _fits_as(numbers: Mapping[str, Answers], keys: Mapping[str, Answers], label: str, other: str) -> bool:
    fits = [bool(fitting({other: cells[label]}, keys[student])) for student, cells in numbers.items() if label in cells]
    return 2 * sum(fits) > len(fits)
