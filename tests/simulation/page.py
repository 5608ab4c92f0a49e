"""One simulated student's work on one question: a route for each step, and rounding on the way."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial
from types import SimpleNamespace

import numpy
from scipy import special

from tests.simulation import calculator, model_software, software

# For each habit, the digits beyond those that the sheet asks for that a step may keep. None is no rounding at all.
HABITS = {
    "exact": [None],
    "as asked": [0],
    "one more": [1],
    "now and then": [None, 0],
    "mixed": [None, 0, 0, 1, 2, 3],
}


class Stuck(Exception):
    """This route runs in a circle, or needs data that the student has not read."""


def rounded(value, places):
    if value.adjusted() + places > 25:  # beyond the digits that Decimal holds
        return value
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def shortened(value, places):
    """Rounded, but never to fewer than three significant digits."""
    value = Decimal(value)
    return rounded(value, max(places, 2 - value.adjusted())) if value else value


def significant(value, digits):
    return rounded(value, digits - 1 - value.adjusted()) if value else value


def _entrywise(function):
    return numpy.frompyfunc(lambda value: function(Decimal(value)), 1, 1)


_FUNCTIONS = {
    "sqrt": _entrywise(Decimal.sqrt),
    "ln": _entrywise(Decimal.ln),
    "log10": _entrywise(Decimal.log10),
    "exp": _entrywise(Decimal.exp),
    "pi": Decimal("3.141592653589793238462643383"),
    "count": lambda column: Decimal(len(column)),
    "percent": lambda share: Decimal(share) / 100,
    "int": int,
    "abs": abs,
    "min": min,
    "max": max,
    "total": sum,
    **software.FUNCTIONS,
    **calculator.FUNCTIONS,
    **model_software.FUNCTIONS,
}


@cache
def _compiled(route):
    return compile(route, route, "eval")


class Page:
    """`known` holds earlier answers that are carried forward. `wrong` replaces steps by a wrong method."""

    def __init__(self, sheet, decimals, chance, habit="exact", any_route=False, known=(), wrong=None):
        self._sheet, self._book, self._printed = sheet, sheet.book, sheet.printed
        self._decimals, self._chance = decimals, chance
        self._habit, self._any_route, self._wrong = habit, any_route, wrong or {}
        self._values, self._open = dict(known), set()
        self.written = [f"{name} = {value} (carried)" for name, value in self._values.items()]
        self._tools = _FUNCTIONS | {
            "printed": SimpleNamespace(**sheet.printed),
            "sum": lambda terms: sum(self._rounded(terms)),
            "t_table": partial(self._critical_value, special.stdtrit),
            "f_table": partial(self._critical_value, special.fdtri),
            "chi_table": partial(self._critical_value, calculator.chi_quantile),
            "z_table": partial(self._critical_value, special.ndtri),
            "normal_table": self._normal_area,
        }

    def answer(self, name):
        """The last step, before it is rounded as the sheet asks."""
        self._values.pop(name, None)
        return self._work(name)

    def __getitem__(self, name):
        if name not in self._book.steps:
            if name not in self._tools and name not in self._printed:
                raise Stuck(name)
            return self._tools[name] if name in self._tools else self._printed[name]
        if name not in self._values:
            value = self._work(name)
            self._values[name] = value if name in self._book.unrounded else self._rounded(value)
            self.written[-1] += f" -> {' '.join(map(str, numpy.ravel(self._values[name])))}"
        return self._values[name]

    def _work(self, name):
        if name in self._open:
            raise Stuck(name)
        routes = [self._wrong[name]] if name in self._wrong else self._book.routes(name)
        if self._any_route:
            self._chance.shuffle(routes)
        self._open.add(name)
        try:
            for route in routes:
                try:
                    is_forbidden = self._sheet.warns_of_shortcuts and self._book.is_shortcut(route)
                    page = Page(self._sheet, 0, self._chance, wrong=self._wrong) if is_forbidden else self
                    value = eval(_compiled(route), {"__builtins__": {}}, page)
                except (Stuck, AttributeError):
                    continue
                self.written.append(f"{name} = {route}")
                return value
            raise Stuck(name)
        finally:
            self._open.remove(name)

    def _rounded(self, value):
        extra = self._chance.choice(HABITS[self._habit])
        if extra is None:
            return value
        if self._sheet.carry:
            return _entrywise(partial(significant, digits=self._sheet.carry + extra))(value)
        return _entrywise(partial(shortened, places=self._decimals + extra))(value)

    def _uses_tables(self):
        return self._habit != "exact" and self._chance.random() < 0.8

    def _critical_value(self, quantile, level, *freedom):
        value = Decimal(quantile(*map(float, freedom), float(level)))
        return rounded(value, self._chance.choice([2, 3, 3])) if self._uses_tables() else value

    def _normal_area(self, z):
        if self._uses_tables():
            return rounded(Decimal(special.ndtr(float(rounded(z, 2)))), 4)
        return Decimal(special.ndtr(float(z)))
