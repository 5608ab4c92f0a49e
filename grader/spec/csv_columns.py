"""Reading one column of a data file: numbers or labels, with None for each gap."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from grader.errors import GraderError
from grader.formula.labels import tidy_label
from grader.formula.numbers import Number
from grader.formula.parser import NUMBER, FormulaError, parse
from grader.formula.spelling import with_point
from grader.formula.tree import Num

Cells = Sequence[tuple[int, str]]  # each with its line in the file

_GAPS = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".")
# Among words these may be labels, as in a column of + and -.
_GAPS_AMONG_NUMBERS = {*map(str.casefold, _GAPS), "n.a.", "-", "--", "–", "—", "?", "missing"}
_AMOUNT = re.compile(r"([-+$€£¥ ]*)\d[\d.,' ]*(\D*)")


def holds_labels(cells: Cells) -> bool:
    """Only if nothing in it is a number, since one slip must not turn measurements into groups.

    Numbers that all have the same unit, as in `12 kg`, are measurements too.
    """
    texts = {_plain(text) for _, text in cells if text not in _GAPS}
    amounts = [found for text in texts if (found := _AMOUNT.fullmatch(text))]
    units = {(found[1] + found[2]).strip("-+ ") for found in amounts}
    is_measured = len(amounts) == len(texts) and len(units) <= 1
    return not is_measured and not any(re.fullmatch(rf"[-+]?{NUMBER}", with_point(text)) for text in texts)


def labels_in(cells: Cells) -> list[str | None]:
    return [None if text in _GAPS else tidy_label(text) or None for _, text in cells]


def numbers_in(file: str, title: str, cells: Cells) -> list[Number | None]:
    texts = [_plain(text) for _, text in cells]
    sizes = [text.lstrip("+-") for text in texts]
    # 1,234 may be about one or about a thousand. Any cell whose decimal mark is beyond doubt tells which.
    doubtful = {size for size in sizes if with_point(size) != with_point(size, ",.")}
    certain = set(sizes) - doubtful - _GAPS_AMONG_NUMBERS
    marks = {size.rstrip("0123456789")[-1:] for size in certain if "." in with_point(size)}
    grouping = "." if marks == {","} else ","
    column: list[Number | None] = []
    for (line, _), text, size in zip(cells, texts, sizes, strict=True):
        if text.casefold() in _GAPS_AMONG_NUMBERS:
            column.append(None)
            continue
        if size in doubtful and "," in size and not marks & {",", "."}:
            raise GraderError(f"{file}, line {line}: '{text}' could be read two ways. Save it with decimal points.")
        number = _number(text.removesuffix(size) + with_point(size, grouping))
        if number is None:
            raise GraderError(
                f"{file}, line {line}: '{text}' under '{title}' is not a number. Mend it, or write NA if it is "
                "missing. If the column names groups, list it under csv's labels."
            )
        column.append(number)
    return column


def _plain(text: str) -> str:
    return normalize("NFKC", text).replace("−", "-")


def _number(text: str) -> Number | None:
    try:
        number = parse(text) if re.fullmatch(rf"[-+]?{NUMBER}", text) else None
    except FormulaError:
        return None
    return number.value if isinstance(number, Num) else None
