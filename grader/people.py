"""Students, and the codes that tie a sheet to one of them."""

import hashlib
import re
from dataclasses import dataclass

# No 0, O, 1, I or L, which are misread on paper.
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
SHEET_CODE = re.compile(rf"\b[{_CODE_LETTERS}]{{4}}-[{_CODE_LETTERS}]{{4}}\b")


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    name: str = ""
    sort_name: str = ""  # family name first, where the roster tells
    section: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""
    moodle_id: str = ""  # the participant number, which belongs to one Moodle assignment


def sheet_code(*ingredients: str) -> str:
    digest = hashlib.sha256("\0".join(ingredients).encode()).digest()
    letters = [_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:8]]
    # A letter at the head of each half keeps a spreadsheet from reading a number or a date.
    for place in (0, 4):
        letters[place] = _CODE_LETTERS[8 + digest[place] % 23]
    return "".join(letters[:4]) + "-" + "".join(letters[4:])
