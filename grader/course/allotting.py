"""Who gets which version of an exam, and which problems of a pool."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from grader.digests import digest
from grader.people import Student
from grader.spec.model import Problem, Spec


def deal_versions(spec: Spec, held: Mapping[str, str], waiting: Iterable[Student]) -> dict[str, str]:
    """By student id. They take turns in the order of the print file, so neighbours in the pile differ."""
    counts, dealt = Counter(held.values()), {}
    for student in sorted(waiting, key=lambda each: each.place_in_class) if spec.versions else ():
        dealt[student.id] = min(spec.versions, key=counts.__getitem__)
        counts[dealt[student.id]] += 1
    return dealt


def problems_for(spec: Spec, seed: str, drawn_for: str, held: Collection[str] = ()) -> list[Problem]:
    """From each pool, first the problems that the student holds, since those are frozen like their data."""
    left_out = set[str]()
    for pool in spec.pools:
        ranked = sorted(pool.problems, key=lambda each: (each not in held, digest(seed, drawn_for, each)))
        left_out.update(ranked[pool.count :])
    return [problem for problem in spec.problems if problem.id not in left_out]
