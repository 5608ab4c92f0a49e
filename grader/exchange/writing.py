"""Users' text, made safe for spreadsheet cells and file names."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

# Text that already starts with apostrophes gets one more, so that the guard can be undone exactly.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_HARMLESS = re.compile(r"-|[-+](?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?%?")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_UNSAFE_IN_NAME = re.compile(r"[^\w@.+-]|^[.-]|\.$")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_NAME_BYTES = 100


@lru_cache(maxsize=4096)  # most cells of a table of marks repeat
@lru_cache(maxsize=4096)
def guard(text: str) -> str:
    """Keep a spreadsheet from running `text` as a formula. A signed number stays a number."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unguard(cell: str) -> str:
    """Undo our guard, which is also Moodle's, and the `="007"` that other systems write."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    if cell.startswith('="') and (formula := _TEXT_FORMULA.fullmatch(cell)):
        return formula[1]
    return cell


def cell_text(value: object) -> str:
    if value is None:
        return ""
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def plain_csv(rows: Iterable[Sequence[str]], *, bom: bool, quote_all: bool = False) -> bytes:
    """Cells exactly as given."""
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return out.getvalue().encode("utf-8-sig" if bom else "utf-8", errors="replace")


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV for people. Without the byte-order mark, Excel would garble accented names."""
    return plain_csv(([guard(cell_text(value)) for value in row] for row in (header, *rows)), bom=True)


def safe_name(text: str) -> str:
    """A piece of a file name. Where `text` has to change, a hash keeps it apart from others."""
    cleaned = _UNSAFE_IN_NAME.sub("_", unicodedata.normalize("NFC", text))
    cleaned = cleaned.encode()[:_NAME_BYTES].decode(errors="ignore")
    if _WINDOWS_DEVICE.match(cleaned):
        cleaned = f"_{cleaned}"
    if cleaned and cleaned == text:
        return text
    # No unchanged name holds a tilde, so the two kinds cannot collide.
    return f"{cleaned or '_'}~{hashlib.sha256(text.encode(errors='surrogatepass')).hexdigest()[:10]}"
