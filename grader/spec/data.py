"""Reading a problem's `csv` and `data` into a recipe."""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from unicodedata import normalize

from grader.errors import GraderError
from grader.formula.kinds import did_you_mean
from grader.formula.parser import NAME, NUMBER, FormulaError, parse
from grader.formula.spelling import with_point
from grader.formula.tree import Call, Expr, Name, Num
from grader.formula.values import MAX_COLUMN, Column
from grader.solvers.distributions import Distribution
from grader.spec.draws import Entry, Recipe, declared_decimals
from grader.spec.reading import Files, Names
from grader.spec.schema import CsvKeys, validated
from grader.spec.source import Spot

MAX_ENTRIES = 200
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
_PLAIN = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def beside(spot: Spot, path: str) -> str:
    """A path is taken from the file that it is written in."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(spot.place.file), path.replace("\\", "/")))


def is_name(spot: Spot, name: str) -> bool:
    if re.fullmatch(NAME, name) and name not in ("and", "or", "not") and "__" not in name:
        return True
    spot.report("a name starts with a letter, and holds only letters, digits and single _. Rename it.")
    return False


def read_recipe(
    problem: Spot,
    names: Names,
    files: Files,
    distributions: Mapping[str, Distribution],
    laws: Mapping[str, str],
) -> Recipe:
    """Defines the data's names as it goes. `laws` tells the author's own distributions apart."""
    table, rows = _read_csv(problem["csv"], names, files) if problem["csv"].value else ({}, None)
    names.working.data.update(dict.fromkeys(table, "column"))
    names.meanings.update({name: Name(name) for name in table})
    random = set(table) if rows else set()
    written = problem["data"].value if isinstance(problem["data"].value, dict) else {}
    if len(written) > MAX_ENTRIES:
        problem["data"].report(f"a problem may have at most {MAX_ENTRIES} entries of data.")
        written, names.is_incomplete = {}, True
    names.reasons |= dict.fromkeys(written, "An entry of data can use only those above it.")
    entries = []
    for name in written:
        spot = problem["data"][name]
        if name in table:
            spot.report(f"'{name}' is a column of the CSV file already. Choose another name.")
            continue
        formula = _read_entry(spot, names) if is_name(spot, name) else None
        if formula is None:
            names.broken.add(name)
            continue
        is_drawn = bool(formula.calls() & names.draws.keys())
        if is_drawn or formula.names & random:
            random.add(name)
        texts = spot.value if isinstance(spot.value, list) else [spot.value]
        typed = tuple(texts) if all(map(_PLAIN.fullmatch, texts)) else ()
        entries.append(Entry(name, formula, is_drawn, name in random, False, typed, declared_decimals(formula)))
        names.working.data[name] = "column" if isinstance(spot.value, list) else names.read(spot.value, True)[1]
        names.meanings[name] = Name(name)
    used = sorted(law for name, law in laws.items() if any(name in entry.formula.calls() for entry in entries))
    described = [(entry.name, _canonical(entry.formula)) for entry in entries]
    columns = {name: list(map(str, column)) for name, column in table.items()}
    fingerprint = hashlib.sha256(repr((described, columns, rows, used)).encode()).hexdigest()
    return Recipe(tuple(entries), distributions, table, rows, fingerprint)


def with_printed(recipe: Recipe, printed: frozenset[str]) -> Recipe:
    return replace(recipe, entries=tuple(replace(each, is_printed=each.name in printed) for each in recipe.entries))


def _canonical(formula: Expr) -> str:
    """Stored in fingerprints, so it must stay the same in every release."""
    if isinstance(formula, Call):
        return f"{formula.function}({','.join(map(_canonical, formula.arguments))})"
    return str(formula.value) if isinstance(formula, Num) else min(formula.names)


def _read_entry(spot: Spot, names: Names) -> Expr | None:
    if isinstance(spot.value, str):
        if re.fullmatch(rf"\s*-?{NUMBER}([,; ]+-?{NUMBER})+\s*", spot.value) and " -" not in spot.value:
            spot.report("write a list in square brackets, [1.5, 2, 3], and a number with a decimal point.")
            return None
        return names.formula(spot, spot.value, may_draw=True)
    if not isinstance(spot.value, list) or not spot.value or not all(isinstance(each, str) for each in spot.value):
        spot.report("write a number, a list of numbers such as [1, 2.5], or a formula.")
        return None
    if len(spot.value) > MAX_COLUMN:
        spot.report(f"a column may have at most {MAX_COLUMN:,} values.")
        return None
    items = [names.formula(spot[place], text, may_draw=True) for place, text in enumerate(spot.value)]
    return None if None in items else Call("list", tuple(item for item in items if item))


def _read_csv(spot: Spot, names: Names, files: Files) -> tuple[dict[str, Column], int | None]:
    keys = validated(CsvKeys, spot, "file")
    try:
        header, rows = files.table(beside(spot, keys.file)) if keys else ([], [])
    except GraderError as error:
        spot.report(str(error))
        keys = None
    if keys is None:
        names.is_incomplete = True
        return {}, None
    if not (keys.rows or 1) <= len(rows) <= MAX_COLUMN:
        spot.report(f"{keys.file} has {len(rows):,} rows; it needs from {keys.rows or 1} to {MAX_COLUMN:,}.")
    if rows and (total := next(filter(_TOTAL.fullmatch, rows[-1][1]), None)):
        spot.report(f"{keys.file}, line {rows[-1][0]}: the row '{total}' would count as an observation. Delete it.")
    folded = [title.strip().casefold() for title in header]
    table = {}
    for name, title in (keys.columns or {re.sub(r"\W+", "_", each).strip("_"): each for each in header}).items():
        try:
            if folded.count(title.strip().casefold()) != 1:
                raise GraderError(f"{keys.file} needs one column '{title}'.{did_you_mean(title, header)}")
            table[name] = _numbers(keys.file, title, folded.index(title.strip().casefold()), rows)
        except GraderError as error:
            names.reasons[name] = str(error)  # a column of words matters only if it is used
            if keys.columns:
                spot["columns"][name].report(str(error))
                names.broken.add(name)
    if not table and not keys.columns:
        spot.report(f"{keys.file} has no column of numbers. {next(iter(names.reasons.values()), '')}")
    return table, keys.rows


def _numbers(file: str, title: str, place: int, rows: list[tuple[int, list[str]]]) -> Column:
    cells = [normalize("NFKC", row[place]).replace("−", "-") for _, row in rows]
    sizes = [cell.lstrip("+-") for cell in cells]
    # 1,234 may be about one or about a thousand. Any cell whose decimal mark is beyond doubt tells which.
    doubtful = {size for size in sizes if with_point(size) != with_point(size, ",.")}
    marks = {size.rstrip("0123456789")[-1:] for size in set(sizes) - doubtful if "." in with_point(size)}
    grouping = "." if marks == {","} else ","
    column = []
    for (line, _), cell, size in zip(rows, cells, sizes, strict=True):
        text = cell.removesuffix(size) + with_point(size, grouping)
        if size in doubtful and "," in size and not marks & {",", "."}:
            raise GraderError(f"{file}, line {line}: '{cell}' could be read two ways. Save it with decimal points.")
        try:
            number = parse(text) if re.fullmatch(rf"[-+]?{NUMBER}", text) else None
        except FormulaError:
            number = None
        if not isinstance(number, Num):
            raise GraderError(f"{file}, line {line}: '{cell}' under '{title}' is not a number. Mend or delete the row.")
        column.append(number.value)
    return tuple(column)
