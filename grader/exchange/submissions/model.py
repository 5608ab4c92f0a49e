"""What reading submissions takes and gives."""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal

from grader.exchange.identity import Identity

DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True, slots=True)
class QuestionName:
    name: str  # line.b1
    label: str  # 1c
    former_names: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    zone: tzinfo | None = None  # of timestamps that name none
    need_times: bool = False  # there is a due date, so a doubtful time must not pass
    due: datetime | None = None  # where lateness costs
    # Whether a column holds the times of submission, by a case-folded heading that does not say so itself.
    time_columns: Mapping[str, bool] = field(default_factory=dict)
    # Why a file is no submission, by its absolute path or by the SHA-256 of its bytes.
    passed_over: Mapping[Path | str, str] = field(default_factory=dict)
    issued_sheet: Callable[[str], bytes | None] = lambda code: None
    spool: Path | None = None  # a folder for scans out of zips. Without it, paper is not going to be read


@dataclass(frozen=True, slots=True)
class Origin:
    """The file, or the sheet of a workbook, that an item comes from."""

    name: str = ""
    path: str = ""
    identity: Identity = field(default_factory=Identity)  # what its name and place say
    is_upload: bool = False  # it comes from Canvas or Moodle
    is_nested: bool = False  # it lay in a folder or a zip
    is_table: bool = False


@dataclass(frozen=True, slots=True)
class Submission:
    source: str
    digest: str
    identity: Identity
    answers: dict[str, str]
    time: datetime | None = None
    late: bool = False
    file_digest: str = ""  # what the whole file was recorded under, if it was once unusable
    stamp: str = ""  # the row's time as it is written
    stated: datetime | None = None  # its likeliest reading, also where `time` is too doubtful to give
    asked: frozenset[str] = frozenset()  # the questions that the row has a cell for, filled or not
    time_heading: str = ""  # of the column that the stamp is from
    origin: Origin = field(default_factory=Origin, compare=False)


@dataclass(frozen=True, slots=True)
class Unusable:
    """Something that may hold answers, and so needs a person."""

    source: str
    digest: str
    reason: str
    identity: Identity = field(default_factory=Identity)
    late: bool = False
    is_whole_file: bool = False
    about: tuple[Identity, ...] = ()  # further people whose answers it may hold
    time_heading: str = ""  # it is a column of dates, which may be the times of submission
    is_paper: bool = False  # it is a scan, a photo or ink on a sheet
    paper: Path | None = None  # where that lies, if it is going to be read
    origin: Origin = field(default_factory=Origin, compare=False)


@dataclass(frozen=True, slots=True)
class Skipped:
    source: str
    reason: str
    empty_row: Submission | None = None  # it lists a student, and says that they answered nothing
    origin: Origin = field(default_factory=Origin, compare=False)


Item = Submission | Unusable | Skipped


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Upload:
    """One file, with what its name and place say about it."""

    source: str
    content: bytes
    identity: Identity
    late: bool
    is_from_lms: bool = False
    file: Path | None = None  # where it lies, outside a zip. A large scan has only this, and no `content`

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.source).suffix.lower()

    @cached_property
    def digest(self) -> str:
        # A copy of a classmate's file, uploaded from another account, is another submission.
        with self.file.open("rb") if self.file and not self.content else io.BytesIO(self.content) as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest()
        return digest_of(content, self.identity.canvas_id, self.identity.moodle_id)

    def digest_for(self, identity: Identity) -> str:
        """Two students' files can be alike but for their names, which then have to count."""
        return self.digest if identity.says_who else digest_of(self.digest, identity.file_names)

    def unusable(self, reason: str, identity: Identity | None = None) -> Unusable:
        identity = identity or self.identity
        # Two blank files from different students are two matters for review.
        digest = self.digest if self.content else digest_of(self.source)
        return Unusable(self.source, digest, reason, identity, self.late, is_whole_file=True)

    def as_paper(self, reason: str, spool: Path | None, identity: Identity | None = None) -> Unusable:
        """`reason` is for a person, if it is not read after all."""
        file = spool and (self.file or spool / self.digest)
        if file and not self.file:
            file.write_bytes(self.content)
        return replace(self.unusable(reason, identity), digest=self.digest, is_paper=True, paper=file)
