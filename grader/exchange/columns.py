"""What the columns that describe a student are called, in each system."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from grader.errors import GraderError
from grader.exchange.tables import heading_key

# Within a role, the better heading comes first.
_HEADINGS = {
    "id": "student id, sis user id, id number, org defined id, student number, student no, "
    "student id number, sid, sis id, matriculation number, registration number, roll number, roll no, "
    "candidate number, id, user id",
    "name": "name, full name, student name, display name, student, first name last name",
    "first_name": "first name, given name, given names, forename, forenames, first",
    "last_name": "last name, surname, family name, last",
    "email": "email, email address, student email, school email, university email, mail",
    "login": "sis login id, username, login, login id, netid",
    "section": "section, sections, groups, group, class",
    "canvas_id": "canvas id, canvas user id",
    "moodle_id": "identifier",
    "code": "sheet code, code, sheet",
    "version": "version, exam version, test version",
    "time": "timestamp, completion time, submitted at, submission time, time submitted, date submitted, "
    "submission date, completed, end date, recorded date, time, date",
    "question": "question, question id, part",
    "answer": "answer, response, submitted, value",
}
_KNOWN = {
    heading_key(heading): (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(","))
}
# A form asks in a sentence, and Microsoft Forms numbers a repeated heading.
_ASKED = re.compile(r"^\W*(?:please\s+)?(?:(?:what is|what's|enter|type)\s+)?(?:your\s+)?|\(.*\)\W*$|(?<=[a-z])\d$")

IDENTIFIERS = ("id", "login", "email", "canvas_id", "moodle_id")
Roles = dict[str, list[int]]


def check_roles(columns: Iterable[str]) -> None:
    for role in columns:
        if role not in _HEADINGS:
            raise GraderError(f"--column {role}=…: there is no role {role!r}. Use one of {', '.join(_HEADINGS)}.")


def find_roles(header: Sequence[str], columns: Mapping[str, str]) -> Roles:
    """The columns that play each role, best first. `columns` holds the user's own headings."""
    keys = [heading_key(heading) for heading in header]
    named = {
        role: [header.index(text) if text in header else keys.index(key)]
        for role, text in columns.items()
        if role in _HEADINGS and (key := heading_key(text)) in keys
    }
    known = _KNOWN
    if "completiontime" in keys or "starttime" in keys:
        known = {key: entry for key, entry in known.items() if key != "id"}  # Microsoft Forms' row counter
    elif _is_canvas(keys):
        known = known | {"id": ("canvas_id", 0)}
    ranked = sorted(
        (entry, index)
        for index, (key, heading) in enumerate(zip(keys, header, strict=True))
        if [index] not in named.values()
        and (entry := known.get(key) or known.get(heading_key(_ASKED.sub("", heading.casefold()))))
    )
    roles: Roles = {}
    for (role, _), index in ranked:
        roles.setdefault(role, []).append(index)
    return roles | named


def filled_mostly_with(test: Callable[[str], object], width: int, rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns that show what they are by their cells, whatever their headings."""
    columns = ([row[index] for row in rows if row[index]] for index in range(width))
    return [index for index, cells in enumerate(columns) if 2 * sum(bool(test(cell)) for cell in cells) > len(cells)]


def _is_canvas(keys: list[str]) -> bool:
    if "sisuserid" in keys or "sisloginid" in keys:
        return True
    # Without the right to see SIS data, only the assignments' totals tell it from a hand-made list.
    return keys[:3] == ["student", "id", "section"] and any(key.endswith("currentscore") for key in keys)


def values(cells: Sequence[str], roles: Roles, role: str) -> list[str]:
    """What a row says for a role, without the systems' own decoration."""
    found = []
    for index in roles.get(role, ()):
        cell = cells[index]
        if role in ("id", "login"):
            cell = cell.removeprefix("#")  # Brightspace
        elif role == "moodle_id":
            cell = re.sub(r"^\D+(?=\d+$)", "", cell)  # "Participant 70314", in any language
        if cell and cell != "-" and not (role == "email" and cell.casefold() == "anonymous"):
            found.append(cell)
    return found


def value(cells: Sequence[str], roles: Roles, role: str) -> str:
    return next(iter(values(cells, roles, role)), "")


def names(cells: Sequence[str], roles: Roles) -> tuple[str, str]:
    """A row's name as it is spoken, and with the family name first where the row tells."""
    whole, first, last = (" ".join(value(cells, roles, role).split()) for role in ("name", "first_name", "last_name"))
    if first and not last and first not in whole:
        whole, last = "", whole  # "Name" beside "First name" is the family name
    elif last and not first and last not in whole:
        whole, first = "", whole
    elif not (first and last) and whole.count(",") == 1 and "canvas_id" in roles:
        last, first = (part.strip() for part in whole.split(","))
    if first and last:
        return f"{first} {last}", f"{last}, {first}"
    return (whole or first or last,) * 2
