"""Drawing a student's variant until it can be solved and marked fairly."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from grader.formula.numbers import Undefined, subtract
from grader.formula.time_limit import TooSlow, limited
from grader.marking.precision import ROUNDING, Clash, Demands
from grader.marking.ranges import Ranges
from grader.spec.draws import size_of
from grader.spec.model import Problem
from grader.spec.source import Fault, SpecError
from grader.spec.variant import Variant, as_json

MAX_DRAWS = 5000
# Large samples get fewer tries, so that a hopeless problem is refused as quickly as a small one.
_MAX_VALUES = 1_000_000
_MAX_SECONDS = 4  # without one usable draw
_MAX_SCREENED = 50
_MAX_REPEATS = 200
_PILOTS = 30
_FIRST_PILOTS, _UNCLEAR = 10, range(4, 9)  # they are enough, unless a clash comes up so many times in them


def fault(problem: Problem, message: str) -> SpecError:
    return SpecError([Fault(problem.place, f"problem '{problem.id}'", message)])


@contextmanager
def in_time(problem: Problem) -> Iterator[None]:
    try:
        with limited():
            yield
    except TooSlow as error:
        raise fault(problem, str(error)) from None


@dataclass(frozen=True)
class Screened:
    variant: Variant
    draws: int
    unmet: list[Clash]


@dataclass(frozen=True)
class Screen:
    """`skipped` holds the clashes that no redraw could avoid without skewing the data."""

    seed: str
    problem: Problem
    skipped: frozenset[Clash] = field(default_factory=frozenset)

    def candidates(self, student: str, issue: int) -> Iterator[tuple[int, Variant]]:
        """Each draw that can be solved, with its number. Raises if there is none."""
        causes: Counter[str] = Counter()
        values, recipe, deadline = 0, self.problem.recipe, time.process_time() + _MAX_SECONDS
        for attempt in range(1, (MAX_DRAWS if recipe.is_random else 1) + 1):
            try:
                with in_time(self.problem):
                    data = recipe.draw(self.seed, student, self.problem.id, issue, attempt)
                    values += size_of(data)
                    variant = Variant(self.problem, data)
                    variant.check()
            except Undefined as error:
                causes[str(error)] += 1
                if causes.total() == attempt and time.process_time() > deadline:
                    break
            else:
                yield attempt, variant
            if values > _MAX_VALUES:
                break
        if causes.total() == attempt:
            cause = causes.most_common(1)[0][0]
            if not recipe.is_random:
                raise fault(self.problem, f"it cannot be solved: {cause}. Change its data.")
            raise fault(
                self.problem,
                f"none of {attempt:,} draws could be used (seed '{self.seed}', student '{student}'), mostly because "
                f"{cause}. Change its data{' or loosen require' * bool(self.problem.require)}.",
            )

    def issue(self, student: str, issue: int = 1, taken: Collection[str] = ()) -> Screened:
        """The first draw that passes, or else the one with the fewest clashes. `taken` holds classmates' data."""
        if not self.problem.recipe.is_random:
            return _fixed(self)
        tried: list[tuple[int, Demands]] = []
        for repeats, (attempt, variant) in enumerate(self.candidates(student, issue)):
            if taken and as_json(variant.data) in taken:
                if repeats > _MAX_REPEATS:
                    break
                continue
            tried.append((attempt, _demands(variant)))
            if tried[-1][1].unavoidable <= self.skipped or len(tried) == _MAX_SCREENED:
                break
        if not tried:
            return self.issue(student, issue)
        attempt, demands = min(tried, key=lambda each: len(each[1].unavoidable - self.skipped))
        return Screened(_with_carry(demands), attempt, sorted(demands.unavoidable - self.skipped))


@lru_cache(maxsize=256)
def _fixed(screen: Screen) -> Screened:
    return Screened(_with_carry(_demands(next(screen.candidates("", 1))[1])), 1, [])


def needs_digits(variant: Variant) -> bool:
    """Whether the asked decimals are too few to work with."""
    with in_time(variant.problem):
        return bool(Demands(Ranges(variant)).carry())


def _demands(variant: Variant) -> Demands:
    with in_time(variant.problem):
        return Demands(Ranges(variant))


def _with_carry(demands: Demands) -> Variant:
    variant = demands.ranges.variant
    with in_time(variant.problem):
        variant.carry = demands.carry()
    return variant


@dataclass(frozen=True)
class Pilot:
    screen: Screen
    # Skipped clashes that can cost a mark, since the wrong method's value does differ.
    warnings: list[Clash]
    sample: Variant


def pilot(seed: str, problem: Problem) -> Pilot:
    """Tries a problem on draws that belong to no student, to see which clashes are the rule."""
    candidates = (variant for _, variant in Screen(seed, problem).candidates("trial", 0))
    sample = next(candidates)
    size = size_of(sample.data)
    variants, counts = [], Counter[Clash]()
    for variant in chain([sample], islice(candidates, min(_PILOTS - 1, 4 + 3000 // max(size, 1)))):
        variants.append(variant)
        counts.update(_demands(variant).unavoidable)
        if len(variants) == _FIRST_PILOTS and not any(count in _UNCLEAR for count in counts.values()):
            break
    skipped = frozenset(clash for clash, count in counts.items() if 2 * count > len(variants))
    warnings = [clash for clash in sorted(skipped) if not all(_is_harmless(each, clash) for each in variants[:5])]
    return Pilot(Screen(seed, problem, skipped), warnings, sample)


def _is_harmless(variant: Variant, clash: Clash) -> bool:
    """Swapping x and y leaves R² exactly as it is, so there is nothing to tell apart."""
    parts = [each for each in variant.problem.as_marked if each.id == clash[0]]
    methods = [(part, method) for part in parts for method in Ranges(variant).wrong_methods(part)]
    gaps = [subtract(method.value, variant.answer(part)) for part, method in methods if method.mistake.name == clash[1]]
    return bool(gaps) and not any(gaps)


def described(problem: Problem, found: Collection[Clash]) -> str:
    parts = [
        f"{question} hangs on rounding" if name == ROUNDING else f"{question} cannot be told from '{name}'"
        for question, name in sorted(found)
    ]
    return f"Problem '{problem.id}': {'; '.join(parts)}"
