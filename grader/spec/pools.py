"""The entries of `problems`: single problems, and pools from which each student gets some."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.spec.model import Pool, Problem
from grader.spec.schema import PoolKeys
from grader.spec.source import Items, Map, Spot
from grader.spec.validation import validated

_MOST_PROBLEMS = 100


@dataclass(frozen=True)
class Listed:
    spot: Spot
    problems: list[Spot]
    count: int = 0  # how many each student gets, if it is a pool

    def pool_of(self, members: Sequence[Problem]) -> Pool:
        if len({each.points for each in members}) > 1:
            points = ", ".join(f"'{each.id}' has {each.points}" for each in members)
            self.spot.report(
                f"the problems of a pool need equal points, but {points}. Set `points` in their questions."
            )
        return Pool(self.count, tuple(each.id for each in members))


def listed_problems(written: Spot) -> list[Listed]:
    entries = []
    for spot in _items(written):
        if not (isinstance(spot.value, Map) and spot.value.keys() & {"pick", "of", "from"}):
            entries.append(Listed(spot, [spot]))
        elif keys := validated(PoolKeys, spot):
            if keys.pick > len(keys.of):
                spot["pick"].report(f"this pool has only {len(keys.of)} problems. Pick fewer, or add some.")
            entries.append(Listed(spot, _items(spot["of" if "of" in spot.value else "from"]), keys.pick))
    if sum(len(each.problems) for each in entries) > _MOST_PROBLEMS:
        written.report(f"an assignment can have up to {_MOST_PROBLEMS} problems, with those in pools.")
        return []
    return entries


def _items(listing: Spot) -> list[Spot]:
    count = len(listing.value) if isinstance(listing.value, Items) and len(listing.value) <= _MOST_PROBLEMS else 0
    return [listing[place].named(f"problem {place + 1}") for place in range(count)]
