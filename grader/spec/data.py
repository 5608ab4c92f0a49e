"""Reading a problem's `csv` and `data` into a recipe."""

import hashlib
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from grader.errors import GraderError
from grader.formula.kinds import kind_of
from grader.formula.labels import levels_of, with_codes
from grader.formula.parser import NAME, NUMBER, QUOTED, FormulaError, parse
from grader.formula.tree import CONSTANTS, Call, Expr, Label, Name, Num, Words
from grader.formula.values import MAX_COLUMN
from grader.solvers.distributions import Distribution
from grader.spec.csv_data import CsvData
from grader.spec.draws import Entry, Recipe, declared_decimals
from grader.spec.reading import Files, Names
from grader.spec.schema import CsvKeys
from grader.spec.source import Spot
from grader.spec.validation import validated

MAX_ENTRIES = 200
_PLAIN = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def beside(spot: Spot, path: str) -> str:
    """A path is taken from the file that it is written in."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(spot.place.file), path.replace("\\", "/")))


def is_name(spot: Spot, name: str) -> bool:
    if re.fullmatch(NAME, name) and name not in ("and", "or", "not") and "__" not in name:
        return True
    spot.report("a name starts with a letter, and holds only letters, digits and single _. Rename it.")
    return False


class DataReader:
    """Defines the data's names as it goes. `laws` tells the author's own distributions apart."""

    def __init__(
        self,
        problem: Spot,
        names: Names,
        files: Files,
        distributions: Mapping[str, Distribution],
        laws: Mapping[str, str],
    ) -> None:
        self._names, self._distributions, self._laws = names, distributions, laws
        self._csv = _read_csv(problem["csv"], names, files) if problem["csv"].value else None
        self._rows = self._csv.drawn_rows if self._csv else None
        written = problem["data"].value if isinstance(problem["data"].value, dict) else {}
        if len(written) > MAX_ENTRIES:
            problem["data"].report(f"a problem may have at most {MAX_ENTRIES} entries of data.")
            written, names.is_incomplete = {}, True
        names.on_demand = {name: each for name, each in names.on_demand.items() if name not in written}
        # A solver must know every column before it starts.
        names.demand(_words_in(problem["solve"].value or ""))
        self._random = {*names.working.data, *names.on_demand} if self._rows else set()
        names.reasons |= dict.fromkeys(written, "An entry of data can use only those above it.")
        self._entries: list[Entry] = []
        for name in written:
            self._add(problem["data"][name], name)

    def _add(self, spot: Spot, name: str) -> None:
        names, working = self._names, self._names.working
        if name in working.data:
            spot.report(f"'{name}' is a column of the CSV file already. Choose another name.")
            return
        formula = _read_entry(spot, name, names) if is_name(spot, name) else None
        if formula is None:
            names.broken.add(name)
            return
        is_drawn = bool(formula.calls() & names.draws.keys())
        if is_drawn or formula.names & self._random:
            self._random.add(name)
        texts = spot.value if isinstance(spot.value, list) else [spot.value]
        typed = tuple(texts) if all(map(_PLAIN.fullmatch, texts)) else ()
        is_random = name in self._random
        self._entries.append(Entry(name, formula, is_drawn, is_random, False, typed, declared_decimals(formula)))
        working.data[name] = kind_of(formula, working.data, names.draws)
        if levels := levels_of(formula, working.levels):
            working.levels[name] = levels
        names.meanings[name] = Name(name)

    def recipe(self, printed: frozenset[str]) -> Recipe:
        """To be called once the whole problem has been read, since its rows depend on the columns that it uses."""
        entries = tuple(replace(each, is_printed=each.name in printed) for each in self._entries)
        table, levels = self._csv.table() if self._csv else {}, self._names.working.levels
        used = sorted(law for name, law in self._laws.items() if any(name in each.formula.calls() for each in entries))
        described = [(entry.name, _canonical(entry.formula)) for entry in entries]
        columns = {name: [*map(str, column), *levels.get(name, ())] for name, column in table.items()}
        fingerprint = hashlib.sha256(repr((described, columns, self._rows, used)).encode()).hexdigest()
        notes = tuple(self._csv.notes()) if self._csv else ()
        basis = hashlib.sha256(repr((columns, self._rows, used)).encode()).hexdigest()
        rows = self._rows if table else None
        return Recipe(entries, self._distributions, table, rows, fingerprint, notes, dict(described), basis)


def _canonical(formula: Expr) -> str:
    """Stored in fingerprints, so it must stay the same in every release."""
    if isinstance(formula, Call):
        return f"{formula.function}({','.join(map(_canonical, formula.arguments))})"
    if isinstance(formula, Label):
        return repr(formula.text)
    return str(formula.value) if isinstance(formula, Num) else min(formula.names)


def _read_entry(spot: Spot, name: str, names: Names) -> Expr | None:
    if isinstance(spot.value, str):
        if re.fullmatch(rf"\s*-?{NUMBER}([,; ]+-?{NUMBER})+\s*", spot.value) and " -" not in spot.value:
            spot.report("write a list in square brackets, [1.5, 2, 3], and a number with a decimal point.")
            return None
        return names.formula(spot, spot.value, may_draw=True)
    if not isinstance(spot.value, list) or not spot.value or not all(isinstance(each, str) for each in spot.value):
        spot.report("write a number, a list of numbers such as [1, 2.5] or of words such as [A, B], or a formula.")
        return None
    if len(spot.value) > MAX_COLUMN:
        spot.report(f"a column may have at most {MAX_COLUMN:,} values.")
        return None
    data = {*names.working.data, *names.on_demand, *names.reasons} - {name}
    if _is_list_of_words(spot.value, data):
        return _column(spot, [Words(text) for text in spot.value], names)
    before = len(spot.faults)
    items = [names.formula(spot[place], text, may_draw=True) for place, text in enumerate(spot.value)]
    if None not in items:
        return _column(spot, [parse(text).bind(names.meanings) for text in spot.value], names)
    if len(spot.faults) > before and not all(_is_formula(text, data) for text in spot.value):
        advice = """ If these are labels, quote the list and each of them: '["1", "2 or more"]'."""
        spot.faults[-1] = replace(spot.faults[-1], message=spot.faults[-1].message + advice)
    return None


def _column(spot: Spot, items: list[Expr], names: Names) -> Expr | None:
    try:
        return with_codes(Call("list", tuple(items)), names.working.levels)
    except FormulaError as error:
        spot.report(f"{error}.")
        return None


def _is_list_of_words(items: list[str], data: Collection[str]) -> bool:
    """`[A, B]` and `[non-smoker, smoker]` are words. `[a, 2 * b]` is not, nor is `[1, 2, 3x]` with its slip."""
    return not any(_is_formula(item, data) for item in items) and not CONSTANTS.keys() >= set(items)


def _is_formula(text: str, data: Collection[str]) -> bool:
    try:
        tree = parse(text)
    except FormulaError:
        return False
    return not tree.names or not tree.names.isdisjoint(data) or not tree.calls().isdisjoint(("*", "^"))


def _read_csv(spot: Spot, names: Names, files: Files) -> CsvData | None:
    keys = validated(CsvKeys, spot, "file")
    try:
        if keys:
            return CsvData(spot, keys, *files.table(beside(spot, keys.file)), names)
    except GraderError as error:
        spot.report(str(error))
    names.is_incomplete = True
    return None


def _words_in(written: object) -> set[str]:
    if isinstance(written, dict):
        return _words_in(list(written.values()))
    if isinstance(written, list):
        return set().union(*map(_words_in, written))
    return set(re.findall(NAME, re.sub(QUOTED, "", str(written))))
