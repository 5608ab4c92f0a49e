"""How total scores are spread, in the class and in each section. Students without a score are left out."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grader.documents.results import StudentResult

_MOST_BINS = 20


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float | None
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float


@dataclass(frozen=True)
class Bin:
    """From `low` up to, but without, `high`."""

    low: float
    high: float
    count: int


@dataclass(frozen=True)
class Section:
    name: str
    enrolled: int
    marked: int
    spread: Spread | None


def scores_of(results: Sequence[StudentResult]) -> list[float]:
    return [float(each.score) for each in results if each.score is not None]


def spread(scores: Sequence[float]) -> Spread | None:
    if not scores:
        return None
    mean = statistics.fmean(scores)
    if len(scores) == 1:
        return Spread(mean, None, mean, mean, mean, mean, mean)
    lower, median, upper = statistics.quantiles(scores, method="inclusive")
    return Spread(mean, statistics.stdev(scores), min(scores), lower, median, upper, max(scores))


def histogram(scores: Sequence[float], most: float) -> list[Bin]:
    """Bins of a round width, so that whole scores fall evenly into them."""
    if not scores or not most:
        return []
    widths = (step * 10**power for power in range(12) for step in (1, 2, 5))
    width = 0.5 if most <= 5 else next(each for each in widths if most <= each * _MOST_BINS)
    counts = Counter(math.floor(score / width) for score in scores)
    places = range(math.floor(most / width) + 1)
    return [Bin(place * width, (place + 1) * width, counts[place]) for place in places]


def sections(results: Sequence[StudentResult]) -> list[Section]:
    """In the order of `results`. One section has nothing to be compared with."""
    members: dict[str, list[StudentResult]] = defaultdict(list)
    for each in results:
        members[each.student.section].append(each)
    scores = {name: scores_of(group) for name, group in members.items()}
    found = [Section(name, len(members[name]), len(own), spread(own)) for name, own in scores.items()]
    return found if len(found) > 1 else []
