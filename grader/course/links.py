"""The secret addresses by which students and staff reach their pages."""

import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit

from grader.errors import GraderError
from grader.store.connecting import BACKED_UP
from grader.store.database import Store
from grader.store.records import Link, Memo

ADDRESS = "address"  # the memo that says where students reach the server


def new_token() -> str:
    return secrets.token_hex(16)


def checked_address(text: str) -> str:
    address = text.strip().rstrip("/")
    try:
        parts = urlsplit(address)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or set(address) & set("?#@") or not address.isascii() or len(address.split()) > 1:
        raise GraderError(f"'{text}' is not an address. Write it like https://stats.example.edu/hw1.")
    return address


def address_of(store: Store, given: str = "") -> str:
    """One that is given is remembered."""
    if given:
        store.put([Memo(ADDRESS, checked_address(given))])
    if not store.memo(ADDRESS):
        raise GraderError(
            "Say where students will reach `grader serve`, with --address https://stats.example.edu/hw1, or "
            "--address http://localhost:8000 to try it on this computer."
        )
    return store.memo(ADDRESS)


def tokens_of(store: Store, students: Iterable[str]) -> dict[str, str]:
    """A student who has none gets one."""
    known = {each.student: each.token for each in store.all(Link)}
    tokens = {student: known.get(student) or new_token() for student in students}
    if new := [Link(student, token) for student, token in tokens.items() if student not in known]:
        store.put(new)
        store.delete(Memo, BACKED_UP)  # the backup must hold them, although no change is logged
    return tokens


def student_link(address: str, token: str) -> str:
    return f"{address}/s/{token}"


def staff_link(address: str, token: str) -> str:
    return f"{address}/staff/{token}"
