"""Wrong answers that are a classmate's right ones. This is evidence for a person, and never changes a mark."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from grader.formula.numbers import Number, round_to

# A key that many students share points at nobody, and following it up would take time as the class squared.
_MAX_HOLDERS = 20


@dataclass(frozen=True)
class Resemblance:
    student: str
    classmate: str
    questions: list[str]


def resemblances(
    keys: Mapping[str, Mapping[str, str]], wrong: Mapping[str, Mapping[str, Number]], twins: Collection[str] = ()
) -> Iterator[Resemblance]:
    """Both are by student and then by question: numeric answers as on the key, and values that were wrong.

    The `twins` have the same key as a classmate, who stands for them.
    """
    holders: dict[tuple[str, Number], list[str]] = defaultdict(list)
    for student, answers in keys.items():
        for question, text in answers.items() if student not in twins else ():
            holders[question, Number(text)].append(student)

    def decimals(student: str, question: str) -> int:
        return len(keys[student][question].partition(".")[2])

    for student, values in wrong.items():
        if len(values) < 2:
            continue
        found = {
            question: holders.get((question, value))
            or holders.get((question, round_to(value, decimals(student, question))), [])
            for question, value in values.items()
        }
        candidates = {each for group in found.values() if len(group) <= _MAX_HOLDERS for each in group} - {student}
        for classmate in sorted(candidates):
            same = [
                question
                for question, value in values.items()
                if question in keys[classmate]
                and round_to(value, decimals(classmate, question)) == Number(keys[classmate][question])
            ]
            # Two matches can be chance in a large class, unless they are all there is and fit nobody else.
            is_telling = len(same) == len(values) and all(found[question] == [classmate] for question in same)
            if len(same) > 2 or is_telling:
                yield Resemblance(student, classmate, same)
