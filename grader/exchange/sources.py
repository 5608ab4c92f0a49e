"""The files that a spec reads, gathered as it reads them so that the assignment keeps its own copy."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from grader.digests import digest
from grader.errors import GraderError
from grader.exchange.tables import read_table
from grader.formula.kinds import did_you_mean
from grader.phrases import Phrases
from grader.resources import PROBLEM_SETS
from grader.spec.load import load
from grader.spec.model import Spec

MAX_FILE_BYTES = 20_000_000
MAX_TOTAL_BYTES = 50_000_000
MAX_FILES = 200
SHIPPED = "shipped:"
_MEMORY = "derived:"
_PROBLEM_ID = re.compile(r"^  - id: (\S+)$", re.MULTILINE)


def shipped_problems() -> dict[str, str]:
    """The file of each shipped problem, by its id."""
    files = sorted(PROBLEM_SETS.glob("*.yaml"))
    return {found: file.name for file in files for found in _PROBLEM_ID.findall(file.read_text("utf-8"))}


@dataclass
class Sources:
    """With a `folder`, files come from there on first use. Without, only those already held exist."""

    main: str
    held: dict[str, bytes] = field(default_factory=dict)
    folder: Path | None = None
    say: Phrases | None = None  # in the place of the spec's own phrases

    @classmethod
    def at(cls, path: Path) -> "Sources":
        if not path.is_file():
            raise GraderError(
                f"There is no file {path}. Check the name, or start a spec with `grader init my-homework`."
            )
        path = path.resolve()
        return cls(path.name, folder=path.parent)

    @cached_property
    def spec(self) -> Spec:
        return load(self, self.say)

    @cached_property
    def version(self) -> str:
        _ = self.spec
        return digest(self.main, sorted(self.held.items()))

    @classmethod
    def stored(cls, main: str, held: dict[str, bytes]) -> "Sources":
        """A process reads a spec once, however many batches or requests it is sent."""
        return _stored(main, tuple(held.items()))

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Sources.stored, (self.main, self.held)

    def read(self, path: str) -> bytes:
        path = posixpath.normpath(path)
        if path not in self.held:
            file = self._locate(path)
            total = sum(map(len, self.held.values())) + file.stat().st_size
            if file.stat().st_size > MAX_FILE_BYTES or total > MAX_TOTAL_BYTES or len(self.held) >= MAX_FILES:
                raise GraderError(
                    f"{path} is past the limits: {MAX_FILES} files, {MAX_FILE_BYTES // 10**6} MB each and "
                    f"{MAX_TOTAL_BYTES // 10**6} MB in all."
                )
            self.held[path] = file.read_bytes()
        return self.held[path]

    def _locate(self, path: str) -> Path:
        root = PROBLEM_SETS.resolve() if path.startswith(f"{SHIPPED}/") else self.folder
        if root is None or "\0" in path:
            raise GraderError(f"there is no file {path}.")
        file = (root / path.removeprefix(f"{SHIPPED}/")).resolve()
        if not file.is_relative_to(root) or re.match(r"\w+:/", path.removeprefix(SHIPPED)):
            raise GraderError(f"{path} is outside the spec's folder. Copy the file into it.")
        if not file.is_file():
            raise GraderError(f"there is no file {path} beside the spec. Check the name.")
        return file

    def below(self, folder: str) -> list[str]:
        if self.folder is None:
            return [path for path in self.held if path.startswith(f"{folder}/")]
        files = (self.folder / folder).rglob("[!.]*")
        return sorted(file.relative_to(self.folder).as_posix() for file in files if file.is_file())

    def shipped_with(self, problem_id: str) -> str:
        for path, content in self.held.items():
            is_set = path.startswith(SHIPPED) and path.endswith(".yaml")
            if is_set and problem_id in _PROBLEM_ID.findall(content.decode().replace("\r", "")):
                return path
        shipped = shipped_problems()
        if problem_id not in shipped:
            advice = did_you_mean(problem_id, shipped) or " `grader list` shows them."
            raise GraderError(f"no shipped problem is called '{problem_id}'.{advice}")
        return f"{SHIPPED}/{shipped[problem_id]}"

    def table(self, path: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
        table = read_table(self.read(path), path)
        return table.header, [(row.line, row.cells) for row in table.rows]

    def remembered(self, name: str) -> str | None:
        return self.held.get(_MEMORY + name, b"").decode() or None

    def remember(self, name: str, text: str) -> None:
        self.held[_MEMORY + name] = text.encode()

    def recall(self, other: "Sources") -> None:
        """Derivations that took SymPy seconds need not be made again."""
        self.held |= {path: content for path, content in other.held.items() if path.startswith(_MEMORY)}


@lru_cache(maxsize=8)
def _stored(main: str, held: tuple[tuple[str, bytes], ...]) -> Sources:
    return Sources(main, dict(held))
