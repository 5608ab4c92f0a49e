"""Spreading work over the processor's cores."""

import gc
import os
import shutil
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from itertools import pairwise
from typing import Any, Self, TypeVar

from grader.errors import GraderError

# Told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 8
# Starting workers takes about half of this, so shorter work is done here.
_WORTH_SPREADING_SECONDS = 2
_BATCH_SECONDS = 0.1
_TIMED = 4
_IDLE_SECONDS = 120


def no_progress(what: str, done: int, total: int) -> None:
    """The default: say nothing."""


class Workers:
    """Workers start afresh on every system, and never run the calling script again."""

    def __init__(self, progress: Progress = no_progress, count: int | None = None) -> None:
        self.progress, self._count = progress, count
        self._pool: Any = None
        self.is_apart = False
        self._scratch = ""  # the workers' temporary folder: they are killed, so they cannot clear up

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            shutil.rmtree(self._scratch, ignore_errors=True)

    def apart(self, most: int) -> "Workers":
        """Others, for work that may have to be ended and so is never done here, unless one worker was asked for."""
        import loky

        others = Workers(self.progress, 1)
        if most and self._count != 1:
            self.__exit__()  # idle workers would only take memory, and start again when they are needed
            self._pool = None
            others._count, others.is_apart = min(self._count or loky.cpu_count(), most), True
            others._start_pool()
        return others

    def warm_up(self, load: Callable[[], object], items: int, seconds_each: float) -> None:
        """If so much work is to come, workers start and `load` what it needs while the caller prepares the items."""
        if self._is_worth_spreading(items, seconds_each):
            for _ in range(self._count or 1):
                self._pool.submit(load)

    def map(
        self,
        what: str,
        work: Callable[[Item], Result],
        items: Sequence[Item],
        seconds_each: float,
        if_it_dies: Callable[[Item], Result] | None = None,
    ) -> Iterator[Result]:
        """Results in order. `seconds_each` is a rough guess, which the time of work done here corrects.

        `if_it_dies` gives the result for an item that kills a worker twice.
        """
        done, times = 0, deque([time.perf_counter()], maxlen=_TIMED + 1)
        while done < len(items) and not self._is_worth_spreading(len(items) - done, seconds_each):
            yield work(items[done])
            done += 1
            self.progress(what, done, len(items))
            times.append(time.perf_counter())
            if done > _TIMED:  # the first ones fill caches, which each worker would have to fill again
                seconds_each = min(later - earlier for earlier, later in pairwise(times)) or seconds_each
        size = max(1, min(int(_BATCH_SECONDS / seconds_each), (len(items) - done) // 8))
        batches = deque(items[start : start + size] for start in range(done, len(items), size))
        while batches:
            try:
                for results in self._spread(work, batches):
                    yield from results
                    done += len(results)
                    self.progress(what, done, len(items))
            except BrokenExecutor:
                # Any of the batches that were running may be to blame, so the first is tried item by item.
                self._start_pool()
                for item in batches.popleft():
                    yield self._alone(work, item, if_it_dies)
                    done += 1

    def _spread(self, work: Callable[[Item], Result], batches: deque[Sequence[Item]]) -> Iterator[list[Result]]:
        """A batch leaves `batches` once its results are in."""
        running: deque[Any] = deque()
        while batches:
            # Only a few batches are ahead at once, so that finished pages never pile up in memory.
            while len(running) < min(len(batches), 4 * (self._count or 1)):
                running.append(self._pool.submit(_each, work, batches[len(running)]))
            results = running.popleft().result()
            batches.popleft()
            yield results

    def _alone(self, work: Callable[[Item], Result], item: Item, if_it_dies: Callable[[Item], Result] | None) -> Result:
        try:
            result: Result = self._pool.submit(work, item).result()
        except BrokenExecutor:
            if if_it_dies is None:
                raise GraderError(
                    "A worker process was ended, most likely for lack of memory. Close other programs and run the "
                    "command again; nothing that was recorded is lost."
                ) from None
            self._start_pool()
            return if_it_dies(item)
        return result

    def _start_pool(self) -> None:
        import loky

        self.__exit__()
        self._scratch = tempfile.mkdtemp(prefix="grader-")
        self._pool = loky.ProcessPoolExecutor(self._count, initializer=_begin, initargs=(os.getpid(), self._scratch))

    def _is_worth_spreading(self, items: int, seconds_each: float) -> bool:
        if self.is_apart:
            return True
        if items < 2 or self._count == 1 or (not self._pool and items * seconds_each < _WORTH_SPREADING_SECONDS):
            return False
        if not self._pool:
            import loky

            self._count = self._count or min(loky.cpu_count(), MAX_WORKERS)
            if self._count > 1:
                self._start_pool()
        return self._pool is not None


class Apart:
    """One worker for a server, so that a file which hangs or crashes its reader takes nothing else down."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool: Any = None

    def run(self, work: Callable[[], Result], seconds: float) -> Result:
        import loky

        with self._lock:
            self._pool = self._pool or loky.ProcessPoolExecutor(
                1, timeout=_IDLE_SECONDS, initializer=_follow, initargs=(os.getpid(),)
            )
            try:
                result: Result = self._pool.submit(work).result(seconds)
            except (BrokenExecutor, TimeoutError):
                self.close()
                raise GraderError("it is too large or too odd to read") from None
            return result

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None


def _each(work: Callable[[Item], Result], batch: Sequence[Item]) -> list[Result]:
    return [work(item) for item in batch]


def _begin(parent: int, scratch: str) -> None:
    tempfile.tempdir = scratch
    gc.set_threshold(100_000)  # as the command does
    _follow(parent)


def _follow(parent: int) -> None:
    """A worker ends when the command is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.getppid() == parent:  # on Windows a launcher stands between the two
        threading.Thread(target=watch, daemon=True).start()
