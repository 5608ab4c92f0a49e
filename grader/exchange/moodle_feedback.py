"""The zip that Moodle's "Upload multiple feedback files in a zip" takes."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import replace

from grader.errors import GraderError
from grader.exchange.gradebooks.common import match_entries
from grader.exchange.matching import Directory
from grader.exchange.roster import read_class_list
from grader.exchange.writing import safe_name
from grader.people import Student


def participants(
    worksheet: bytes, name: str, directory: Directory, columns: Mapping[str, str] = {}
) -> dict[str, Student]:
    """Our students by id, with the participant numbers of this assignment's grading worksheet."""
    return {
        entry.student_id: replace(directory.students[entry.student_id], moodle_id=entry.listed.moodle_id)
        for entry in match_entries(read_class_list(worksheet, name, columns), directory)
    }


def feedback_zip(student_files: Iterable[tuple[Student, Iterable[tuple[str, bytes]]]]) -> bytes:
    """Each entry is a student and their files, as names and contents."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for student, files in student_files:
            if not student.moodle_id.isdigit():
                raise GraderError(
                    f"Student {student.id} has no Moodle participant number. "
                    "Download the assignment's grading worksheet, which lists them, and give that file."
                )
            # Moodle splits the name on underscores, and ignores what the first piece says.
            owner = " ".join(re.findall(r"[^\W_]+", student.name))[:60] or "Participant"
            for name, content in files:
                member = zipfile.ZipInfo(f"{owner}_{student.moodle_id}_assignsubmission_file_{_file_name(name)}")
                member.external_attr = 0o644 << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _file_name(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return dot.join(map(safe_name, (stem, suffix))) if dot else safe_name(name)
