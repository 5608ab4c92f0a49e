"""The secret that a class's data are drawn with."""

import secrets

from grader.course.assignment import Assignment
from grader.spec.model import Spec

# Every seed that a release has shown in its problem sets, examples or manual. Anyone can draw a key from these.
PUBLISHED = (
    "any words, kept to yourself",
    "baseline",
    "comparing-estimators",
    "continuous-mle",
    "demo",
    "discrete-mle",
    "field problems",
    "inference",
    "keep this secret",
    "keep this secret too",
    "moments",
    "multiple-regression",
    "notes-example",
    "own-densities",
    "SEED",
    "simple-regression",
)
SEED = "seed"  # the fact that holds it
_FEWEST_DIGITS, _FEWEST_CHARACTERS = 12, 8  # in a seed that nobody will hit upon


def private_seed(spec: Spec) -> str:
    return "" if spec.seed in PUBLISHED else spec.seed


def seed_advice(spec: Spec) -> list[str]:
    seed = private_seed(spec)
    is_guessable = len(seed) < (_FEWEST_DIGITS if seed.isdigit() else _FEWEST_CHARACTERS)
    if not seed or not (is_guessable or seed.casefold() == spec.title.casefold()):
        return []
    return [
        f"The seed '{seed}' is easy to guess, and with it a student could work out their key. Before you hand out "
        "these sheets, take `seed` out of the spec and build a new folder: a secret one is then drawn."
    ]


def new_seed() -> str:
    return secrets.token_hex(16)


def seed_for(assignment: Assignment, spec: Spec) -> str:
    """The spec's own, or else the one that the assignment has used so far, or else a new one."""
    used: str = private_seed(spec) or assignment.store.fact(SEED)
    if not used and assignment.store.fact("spec"):  # format 1 kept it only in the spec
        used = private_seed(assignment.layout.spec)
    return used or new_seed()
