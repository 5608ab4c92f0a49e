"""A backstop for work that is within every limit of size and would still take hours."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_SECONDS = 10  # of processor time, for one variant
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class TooSlow(Exception):
    """Not a reason to draw again: which data a student gets must never depend on a clock."""


@contextmanager
def limited() -> Iterator[None]:
    token = _deadline.set(time.process_time() + MAX_SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    """Called before each costly operation. Outside `limited` it does nothing."""
    deadline = _deadline.get()
    if deadline is not None and time.process_time() > deadline:
        raise TooSlow(f"one variant takes more than {MAX_SECONDS} seconds to work out. Use fewer values or steps.")
