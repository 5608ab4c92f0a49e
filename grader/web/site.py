"""What one server holds between requests. None of it is a record: that is all in the assignment's folder."""

import threading
import time
from collections import defaultdict, deque
from functools import lru_cache
from pathlib import Path

from flask import current_app, request

from grader.api.desk import Desk
from grader.render.web import WebWriter
from grader.spec.model import Spec
from grader.workers import Apart

_CLAIM_SECONDS = 180


class RateLimit:
    def __init__(self, count: int, seconds: float) -> None:
        self._seconds = seconds
        self._times: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=count))

    def allows(self, student: str) -> bool:
        times, moment = self._times[student], time.monotonic()
        if len(times) == times.maxlen and moment - times[0] < self._seconds:
            return False
        times.append(moment)
        return True


class Site:
    def __init__(self, folder: Path, address: str, is_public: bool) -> None:
        """`is_public` says that it listens beyond this computer."""
        self.folder, self.address, self.is_public = folder, address, is_public
        self.desk, self.apart = Desk(folder), Apart()
        # Python runs one thread at a time, and students' requests are done sooner if they do not interrupt each other.
        self.turn = threading.Lock()
        self.requests, self.drafts, self.uploads = RateLimit(240, 60), RateLimit(120, 60), RateLimit(30, 600)
        self._claims: dict[str, tuple[str, str, float]] = {}

    def claim(self, marker: str, label: str, handle: str) -> None:
        self._claims[marker] = label, handle, time.monotonic()

    def claimed(self, label: str, but: str) -> frozenset[str]:
        """The answers that other markers have just opened, so that two do not start on the same."""
        recent = time.monotonic() - _CLAIM_SECONDS
        others = [claim for marker, claim in list(self._claims.items()) if marker != but]
        return frozenset(handle for claimed, handle, since in others if claimed == label and since > recent)


def site() -> Site:
    found: Site = current_app.extensions["grader"]
    return found


def writer_for(spec: Spec) -> WebWriter:
    return _writer(spec, request.script_root)


@lru_cache(maxsize=4)
def _writer(spec: Spec, root: str) -> WebWriter:
    return WebWriter(spec.say, spec.assets, f"{root}/image/")
