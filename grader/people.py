"""Students, and the codes that tie a sheet to one of them."""

import hashlib
import re
import unicodedata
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

    @property
    def is_anonymous(self) -> bool:
        """A copy that was printed without a roster goes by its code."""
        return not self.name and bool(SHEET_CODE.fullmatch(self.id))

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def place_in_class(self) -> tuple[list[str], list[str], str]:
        """Sorts by section and then by name, with Á beside A and section 2 before section 10."""
        return _sort_key(self.section), _sort_key(self.sort_name or self.name), self.id


def _sort_key(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    words = re.findall(r"\d+|[^\W\d]+", "".join(each for each in letters if not unicodedata.combining(each)))
    return [word.zfill(12) if word.isdigit() else word for word in words]


def sheet_code(*ingredients: str) -> str:
    digest = hashlib.sha256("\0".join(ingredients).encode()).digest()
    letters = [_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:8]]
    # A letter at the head of each half keeps a spreadsheet from reading a number or a date.
    for place in (0, 4):
        letters[place] = _CODE_LETTERS[8 + digest[place] % 23]
    return "".join(letters[:4]) + "-" + "".join(letters[4:])
