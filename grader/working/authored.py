"""An author's own formulas as steps of a working.

What a person would work out first (a mean, a critical value, one residual) becomes a step of its own, so that
the key shows it and its rounding is allowed for.
"""

from collections.abc import Mapping
from dataclasses import replace

from grader.formula.densities import written_out
from grader.formula.functions import AREAS, FUNCTIONS, MASSES, QUANTILES
from grader.formula.latex import at_place, with_symbols
from grader.formula.numbers import ONE, ZERO
from grader.formula.parser import parse
from grader.formula.tree import Call, Expr, Name, Num
from grader.phrases import Phrases
from grader.working.graph import Entry, Mistake, Quantity, Rank, Route, Working

_SUMMARIES = ("mean", "var", "sd")


class Authored:
    def __init__(self, working: Working, say: Phrases) -> None:
        self._working, self._say = working, say
        self._identities: dict[Expr, int] = {}

    def add(self, quantity: Quantity) -> None:
        routes = tuple(replace(route, formula=self.in_steps(route.formula)) for route in quantity.routes)
        self._keep(replace(quantity, formula=self.in_steps(quantity.formula), routes=routes))

    def _keep(self, quantity: Quantity) -> Name:
        self._working.quantities[quantity.name] = quantity
        return Name(quantity.name)

    def in_steps(self, formula: Expr) -> Expr:
        node = formula.rebuilt(self.in_steps)
        if not isinstance(node, Call) or self._working.kind_of(node) != "number":
            return node
        first = node.arguments[0] if node.arguments else node
        is_on_column = isinstance(first, Name) and self._working.kind(first.id) == "column"
        if node.function in _SUMMARIES and isinstance(first, Name) and is_on_column:
            return self._summary(node.function, first)
        if node.function == "count":
            return self._size(first)
        if node.function == "index" and is_on_column and len(node.arguments) == 2:
            return self._entry(first, node.arguments[1])
        if node.function in AREAS:
            return self._area(node)
        if node.function in MASSES and (by_hand := written_out(node)):
            symbol = f"P(X = {self._latex(first)})"
            return self._step(node, symbol, routes=(Route(by_hand),), table_decimals=4, low=Num(ZERO), high=Num(ONE))
        if node.function in QUANTILES:
            return self._critical_value(node)
        return node

    def _latex(self, formula: Expr) -> str:
        return with_symbols(formula, self._working.symbol)

    def _step(self, formula: Expr, symbol: str, **details: object) -> Name:
        name = f"step {len(self._working.quantities)}"
        return self._keep(replace(Quantity(name, formula, "number", symbol), **details))  # type: ignore[arg-type]

    def _identity(self, formula: Expr) -> int:
        """The same number for formulas that are the same in terms of the data, whatever their steps are called."""
        if formula not in self._identities:
            quantity = self._working.quantities.get(formula.id) if isinstance(formula, Name) else None
            if quantity:
                self._identities[formula] = self._identity(quantity.formula)
            else:
                shape = formula.rebuilt(lambda child: Name(f"#{self._identity(child)}"))
                self._identities[formula] = self._identities.setdefault(shape, len(self._identities))
        return self._identities[formula]

    def _letter(self, column: Expr) -> str:
        return self._latex(column).replace("_{i}", "").replace("_i", "").replace(",i}", "}")

    def _size(self, column: Expr) -> Name:
        """It is n, with the column's letter where there may be another n."""
        columns = [Name(name) for name, kind in self._working.data.items() if kind == "column"]
        is_alone = columns == [column]
        symbol = "n" if is_alone else f"n_{{{self._letter(column)}}}"
        return self._step(Call("count", (column,)), symbol, is_exact=True, is_silent=True)

    def _summary(self, function: str, column: Name) -> Name:
        """A solver's own mean or variance serves where there is one, so that answers to it follow through."""
        letter = self._letter(column)
        names: dict[str, Expr] = {"x": column}
        if function == "mean":
            text, symbol, routes = "sum(x) / count(x)", rf"\overline{{{letter}}}", []
            limits = ("min(x)", "max(x)")
        elif function == "var":
            names["m"] = self._summary("mean", column)
            text, symbol = "sum((x - m)^2) / (count(x) - 1)", rf"s_{{{letter}}}^2"
            routes, limits = ["(sum(x^2) - count(x) * m^2) / (count(x) - 1)"], ("0", "")
        else:
            names["v"] = self._summary("var", column)
            text, symbol, routes, limits = "sqrt(v)", rf"s_{{{letter}}}", [], ("0", "")
        formula = parse(text).bind(names)
        for quantity in self._working.quantities.values():
            if quantity.is_summary and self._identity(quantity.formula) == self._identity(formula):
                return Name(quantity.name)
        size = self._step(parse("count(x)").bind(names), "n", is_exact=True, is_silent=True)
        formula = parse(text.replace("count(x)", "n")).bind({**names, "n": size})
        low, high = (parse(limit).bind(names) if limit else None for limit in limits)
        others = tuple(Route(parse(route).bind(names), rank=Rank.SHORTCUT) for route in routes)
        return self._step(formula, symbol, routes=others, low=low, high=high, is_summary=True)

    def _entry(self, column: Expr, place: Expr) -> Expr:
        """`residual[3]` is worked as y[3] - fitted[3], and a mistake in the column is one in the entry."""
        working = self._working
        if working.kind_of(column) != "column":
            return column
        whole = Call("index", (column, place))
        if isinstance(column, Call):
            is_entrywise = FUNCTIONS[column.function].gives == "entrywise"
            return column.rebuilt(lambda child: self._entry(child, place)) if is_entrywise else whole
        assert isinstance(column, Name)
        if working.is_datum(column.id):
            return whole
        quantity = working.quantities[column.id]
        index = self._latex(place)
        name = f"{quantity.name}[{index}]"
        if name not in working.quantities:
            formula = self._entry(quantity.formula, place)
            routes = tuple(replace(route, formula=self._entry(route.formula, place)) for route in quantity.routes)
            for number, mistake in enumerate(working.mistakes):
                if quantity.name in mistake.formulas:
                    formulas: Mapping[str, Expr] = {name: self._entry(mistake.formulas[quantity.name], place)}
                    working.mistakes[number] = Mistake(mistake.name, mistake.message, {**mistake.formulas, **formulas})
            symbol = at_place(quantity.symbol, index)
            entry = replace(quantity, name=name, formula=formula, kind="number", symbol=symbol, routes=routes)
            self._keep(replace(entry, entry_of=Entry(quantity.name, place)))
        return Name(name)

    def _area(self, call: Call) -> Name:
        if call.function == "pnorm":
            z = call.arguments[0]
            if len(call.arguments) > 1:
                z = Call("/", (Call("-", call.arguments[:2]), (*call.arguments, Num(ONE))[2]))
            # A normal table is entered with a z-score of two decimals.
            is_plain = len(list(z.walk())) <= 3 and not z.calls() - {"neg", "abs"}
            symbol = self._latex(z) if is_plain else "z"
            call = Call("pnorm", (self._step(z, symbol, table_decimals=2, is_silent=is_plain),))
        why = self._say("Read the area from a table, or use software.")
        return self._step(call, self._latex(call), why=why, table_decimals=4, low=Num(ZERO), high=Num(ONE))

    def _critical_value(self, call: Call) -> Expr:
        if call.function == "qnorm" and len(call.arguments) > 1:
            level, mean, sd = (*call.arguments, Num(ONE))[:3]
            return Call("+", (mean, Call("*", (self._critical_value(Call("qnorm", (level,))), sd))))
        for quantity in self._working.quantities.values():
            if quantity.formula == call:
                return Name(quantity.name)
        why = self._say("Read the critical value from a table, or use software.")
        return self._step(call, self._latex(call), why=why, table_decimals=2)
