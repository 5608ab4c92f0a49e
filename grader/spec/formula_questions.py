"""Reading a question whose answer is a formula: in the sample, in constants and in free variables."""

import re
from collections.abc import Mapping
from dataclasses import replace

from grader.formula.kinds import did_you_mean
from grader.formula.latex import symbol_for
from grader.formula.numbers import ZERO
from grader.formula.parser import NAME, parse
from grader.formula.tree import CONSTANTS, Call, Expr, Name, Num, Root
from grader.spec.data import is_name
from grader.spec.model import FormulaAnswer
from grader.spec.reading import Names
from grader.spec.schema import QuestionKeys
from grader.spec.source import Spot
from grader.spec.variables import Usage, is_parameter, read_variable, typed_name, variable_key
from grader.working.graph import FreeFormula, Variable

_MAX_UNFOLDINGS = 2000
_MAX_NODES = 5000
_SIZE_AND_MEANS = re.compile(r"n|[xy]bar")


class FormulaReader:
    """`free` holds the formulas in free variables that this question may name."""

    def __init__(self, spot: Spot, keys: QuestionKeys, names: Names, free: Mapping[str, FreeFormula]) -> None:
        self._spot, self._keys, self._text = spot, keys, keys.value or keys.id
        self._faults = len(spot.faults)
        # The variables count as data within this question only.
        self._working = replace(names.working, data=dict(names.working.data), symbols=dict(names.working.symbols))
        self._names = replace(
            names,
            working=self._working,
            meanings=dict(names.meanings),
            reasons=dict(names.reasons),
            broken=set(names.broken),
        )
        self._variables: dict[str, Variable] = {}
        self._letters: dict[str, Expr] = {}  # what students may call the variables, the usual name last
        self._unfoldings = 0
        self._value: Expr | None = None
        words = re.findall(rf"{NAME}(?:\.{NAME})?", self._text)
        used = {word: free[word] for word in words if word in free and word not in keys.variables}
        self._whole_of = used.get(self._text.strip())
        for name, each in used.items():
            self._borrow(name, each)
        self._read_variables(words)
        self.has_variables = bool(used or self._variables or len(spot.faults) > self._faults)
        for word in words:
            if not did_you_mean(word, self._names.meanings) or len(word) == 1:
                advice = f"If it stays free in the answer, add variables: {{{word}: [0, inf]}} with its range."
                (self._names if self.has_variables else names).reasons.setdefault(word, advice)

    def _borrow(self, name: str, free: FreeFormula) -> None:
        keys = _keys_of(free)
        for letter, variable in free.variables.items():
            low, high = (limit.bind(keys) if limit else None for limit in (variable.low, variable.high))
            self._declare(letter, replace(variable, low=low, high=high))
        self._names.meanings[name] = free.formula.bind(keys)

    def _declare(self, name: str, variable: Variable) -> None:
        key = variable_key(name)
        self._variables[name] = variable
        self._working.data[key] = "column" if variable.is_sample else "number"
        self._working.symbols[key] = variable.symbol
        for letter in (name, typed_name(name, variable)):
            self._letters[letter] = self._names.meanings[letter] = Name(key)
        if variable.is_sample:
            own = {"n": Call("count", (Name(key),)), f"{name}bar": Call("mean", (Name(key),))}
            self._letters = own | self._letters
            self._names.meanings |= {each: self._letters[each] for each in own}

    def _read_variables(self, words: list[str]) -> None:
        """Beside a sample, `n` and `xbar` are its size and mean, whether or not they are listed."""
        meanings, working = self._names.meanings, self._working
        columns = [name for name, kind in working.data.items() if kind == "column" and name in meanings]
        usage = Usage(self._text, self._keys.variables, columns)
        named = [meanings[word] for word in words if word in meanings and word not in self._keys.variables]
        behind = self._data_behind(*named)
        sample = [name for name in columns if name in behind or name in words or f"{name}bar" in words]
        if sample:
            meanings.setdefault("n", Call("count", (Name(sample[0]),)))
        for name in sample:
            meanings.setdefault(f"{name}bar", Call("mean", (Name(name),)))
        for name in self._keys.variables:
            spot = self._spot["variables"][name]
            variable = read_variable(spot, name, self._names, usage) if is_name(spot, name) else None
            stem = name.removesuffix("bar")
            if variable is None:
                self._names.broken.add(name)
            elif stem in columns or (name == "n" and sample):
                continue
            elif name in ("xbar", "ybar") and stem not in self._keys.variables:  # so that Σx/n can be read too
                self._declare(stem, replace(variable, symbol=symbol_for(stem, True), is_sample=True))
            elif name not in ("xbar", "ybar"):
                self._declare_own(name, variable)

    def _declare_own(self, name: str, variable: Variable) -> None:
        """It replaces a solver's variable that has this name or is typed so."""
        same = [each for each, other in self._variables.items() if name in (each, typed_name(each, other))]
        if same:
            self._declare(same[0], replace(variable, symbol=self._variables[same[0]].symbol))
        else:
            self._declare(name, variable)

    def read(self, spot: Spot, text: str) -> Expr | None:
        return self._names.formula(spot, text, "number")

    def free_formula(self) -> FreeFormula | None:
        """The question's own, as later questions may use it."""
        spot = self._spot["value"] if self._keys.value else self._spot
        self._value = self.read(spot, self._text) if len(self._spot.faults) == self._faults else None
        if self._value is None:
            return None
        if any(place > _MAX_NODES for place, _ in zip(range(_MAX_NODES + 2), self._value.walk(), strict=False)):
            spot.report("this is too long when the formulas that it names are written out.")
            return None
        symbol = symbol_for(re.sub("[.-]", "_", self._keys.id))
        described = self._whole_of or FreeFormula("", symbol, {}, self._value)
        return replace(described, variables=self._variables, formula=self._value)

    def answer(self, key: str) -> FormulaAnswer:
        """`key` is the question's step, which holds the answer unless there are variables."""
        value, whole_of = self._value or Name(key), self._whole_of
        others = [self.read(self._spot["also_accept"], text) for text in self._keys.also_accept]
        if not self._variables and not self._data_behind(value):
            self._spot.report("a formula question needs variables, or a value that is worked out from the data.")
        may_name = self._may_name(value, *filter(None, others))
        written = self._written(value, may_name, is_answer=not self._value)
        mistakes = [
            replace(each, formulas={name: wrong.bind(_keys_of(whole_of)) for name, wrong in each.formulas.items()})
            for each in (whole_of.mistakes if whole_of else ())
            if whole_of
        ]
        return FormulaAnswer(
            working=self._working,
            value=value,
            written=written,
            may_name=may_name,
            suggested=self._suggested(written, may_name),
            variables={variable_key(name): each for name, each in self._variables.items()},
            declared=frozenset(self._keys.variables),
            parameters=frozenset(map(variable_key, self._parameters())),
            also_accept=tuple(filter(None, others)),
            mistakes=tuple(mistakes),
        )

    def _parameters(self) -> list[str]:
        spot, listed = self._spot["up_to_constant"], self._keys.up_to_constant
        if listed is None:
            listed = ["true" if self._whole_of and self._whole_of.up_to_constant else "false"]
        if [each.lower() for each in listed] in (["false"], ["no"]):
            return []
        if [each.lower() for each in listed] in (["true"], ["yes"]):
            listed = [name for name, each in self._variables.items() if is_parameter(name, each)]
        if not listed or not set(listed) <= self._variables.keys():
            spot.report("name the parameters, which must be among the variables: up_to_constant: [theta].")
            return []
        return listed

    def _data_behind(self, *formulas: Expr) -> set[str]:
        return set().union(*(self._working.data_behind(formula.names) for formula in formulas))

    def _may_name(self, *answers: Expr) -> dict[str, Expr]:
        """The variables, the constants, the columns that the answer rests on and the solver's summaries of them."""
        working, behind = self._working, self._data_behind(*answers)
        columns = [name for name, kind in working.data.items() if kind == "column" and name in behind]
        columns = [name for name in columns if name in self._names.meanings]
        known = behind | {name for name, kind in working.data.items() if kind == "number"}
        found = dict(CONSTANTS)
        if columns:
            known |= {name for name, quantity in working.quantities.items() if quantity.is_summary}
            found["n"] = self._names.meanings.get("n") or Call("count", (Name(columns[0]),))
            found |= {f"{name}bar": Call("mean", (Name(name),)) for name in columns}
        for name, meaning in self._names.meanings.items():
            if isinstance(meaning, Name) and meaning.id in known:
                found[name] = meaning
        found |= self._letters
        # A variance may be written as a square, and a square as a name.
        for name, other, relation in (("sigma", "sigma2", "a^2"), ("sigma2", "sigma", "sqrt(a)")):
            if name in self._letters and other not in self._letters:
                found[other] = parse(relation).bind({"a": self._letters[name]})
        return found

    def _suggested(self, written: Expr, may_name: Mapping[str, Expr]) -> tuple[str, ...]:
        letters = [typed_name(name, each) for name, each in self._variables.items()]
        data = [name for name in self._working.data if name in written.names]
        is_of_sample = any(self._working.kind_of(may_name[name]) == "column" for name in [*letters, *data])
        if is_of_sample or not written.names.isdisjoint(["xbar", "ybar"]):
            columns = [name for name, kind in self._working.data.items() if kind == "column" and name in may_name]
            data = [*columns, *data, *filter(_SIZE_AND_MEANS.fullmatch, may_name)]
        return tuple(dict.fromkeys([*letters, *data, *sorted(written.names & may_name.keys())]))

    def _written(self, formula: Expr, may_name: Mapping[str, Expr], is_answer: bool = False) -> Expr:
        """Steps are unfolded until only the variables, the data, the size and the means are left."""
        self._unfoldings += 1
        if isinstance(formula, Root) or self._unfoldings > _MAX_UNFOLDINGS:
            self._spot.report("this has no short closed form, so it cannot be a formula question. Ask for its value.")
            return Num(ZERO)
        names = sorted((name for name, meaning in may_name.items() if meaning == formula), key=len)
        if names and not is_answer and _SIZE_AND_MEANS.fullmatch(names[0]):
            return Name(names[0])
        if not isinstance(formula, Name):
            return formula.rebuilt(lambda child: self._written(child, may_name))
        for name, variable in self._variables.items():
            if formula.id == variable_key(name):
                return Name(typed_name(name, variable))
        quantity = self._working.quantities.get(formula.id)
        if quantity is None:
            return formula
        if quantity.formula.calls() == {"count"}:
            return Name("n")
        return self._written(quantity.formula, may_name, is_answer and not quantity.is_alias)


def _keys_of(free: FreeFormula) -> dict[str, Expr]:
    return {name: Name(variable_key(name)) for name in free.variables}
