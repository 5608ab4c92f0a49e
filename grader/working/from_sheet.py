"""A working that starts from what a sheet shows, where the data behind it are not printed.

If a sheet gives a slope and its standard error and no data, those two become data, and t is worked from them.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from grader.formula.numbers import Number
from grader.formula.tree import Call, Expr, Name, Num
from grader.working.graph import Quantity, Route, Working

_OPPOSITES = {"+": "-", "-": "+", "*": "/", "/": "*"}
_TWO = Num(Number(2))


def shown_name(step: str) -> str:
    return f"{step} as shown"


@lru_cache(maxsize=256)
def from_sheet(
    working: Working, asked: frozenset[str], hidden: frozenset[str], shown: frozenset[str]
) -> Working | None:
    """None unless all that is asked can be worked out from the shown steps and the data that are not hidden."""
    found = Working(dict(working.data), unknowns=working.unknowns, levels=working.levels)
    known = working.data.keys() - hidden
    waiting = dict(working.quantities)
    while ready := _next_step(waiting.values(), known, shown) or _solved_for(working, waiting, known):
        if ready.formula == Name(shown_name(ready.name)):
            found.data[shown_name(ready.name)] = ready.kind
            found.symbols[shown_name(ready.name)] = ready.symbol
        found.quantities[ready.name] = ready
        known.add(waiting.pop(ready.name).name)
    if not asked <= known:
        return None
    printed = {name for name in known if name in shown or name in working.never_rounded}
    # A condition or a mistake may name only earlier steps, or it could rest on what is worked out from it.
    before: dict[str, set[str]] = {}
    for name, step in found.quantities.items():
        before[name] = (working.data.keys() - hidden) | before.keys()
        low, high = (each if each and each.names <= known else None for each in (step.low, step.high))
        routes = tuple(route for route in step.routes if route.formula.names <= known)
        if not step.is_exact and step.kind == "number":
            formulas = list(dict.fromkeys([step.formula, *_from_printed(working, name, printed - {name})]))
            direct = next((each for each in formulas[1:] if each.names <= before[name]), None)
            if direct and name in asked and _is_roundabout(found, name, printed | asked):
                step = replace(step, formula=direct, why="", derivations=())
            routes += tuple(Route(each, is_convention=True) for each in formulas if each != step.formula)
        needs = tuple(each for each in step.needs if each.test.names <= before[name])
        found.quantities[name] = replace(step, low=low, high=high, routes=routes, needs=needs)
    # No student can reach the rest, but a model answer may print it.
    found.quantities |= {name: replace(step, routes=()) for name, step in waiting.items()}
    for mistake in working.mistakes:
        worked = (name for name in mistake.formulas if name in before and name not in shown)
        if wrong := {name: each for name in worked if (each := mistake.formulas[name]).names <= before[name]}:
            found.mistakes.append(replace(mistake, formulas=wrong))
    return found


def _is_roundabout(working: Working, name: str, at_hand: set[str]) -> bool:
    """Whether it takes several steps that nobody asks for, as se does by way of SSE, SST and r where b / t will do."""
    behind, waiting = set[str](), [name]
    while waiting:
        further = (working.quantities[waiting.pop()].formula.names & working.quantities.keys()) - at_hand - behind
        behind |= further
        waiting += further
    return len(behind) > 2


def _next_step(waiting: Collection[Quantity], known: set[str], shown: frozenset[str]) -> Quantity | None:
    """By the key's formula if one can be worked, else as it is shown, else by another route."""
    for step in waiting:
        if _read(step.formula) <= known:
            return step
        if step.name in shown:
            given = replace(step, formula=Name(shown_name(step.name)), is_exact=True, is_silent=True)
            return replace(given, routes=(), needs=(), derivations=(), why="", table_decimals=None)
    for step in waiting:
        for route in sorted(step.routes, key=lambda each: (each.rank, len(list(each.formula.walk())))):
            if route.formula.names <= known and not route.is_convention:
                others = [each for each in step.routes if each is not route]
                routes = (Route(step.formula), *others)
                return replace(step, formula=route.formula, routes=routes, why="", derivations=())
    return None


def _solved_for(working: Working, waiting: Mapping[str, Quantity], known: set[str]) -> Quantity | None:
    """A step that is found by turning round the formula of one that is shown: se = b / t."""
    equations: list[tuple[Expr, Expr]] = [
        (step.formula, Name(name)) for name, step in working.quantities.items() if name in known
    ]
    # The ends of an interval give its middle.
    ends = {formula: end for formula, end in equations if isinstance(formula, Call)}
    for call, low in ends.items():
        if call.function == "-" and (high := ends.get(Call("+", call.arguments))):
            equations.append((call.arguments[0], Call("/", (Call("+", (low, high)), _TWO))))
    for formula, value in equations:
        for name, solution in _turned_round(formula, value, known):
            if name in waiting and waiting[name].kind == "number":
                return replace(waiting[name], formula=solution, routes=(), why="", derivations=())
    return None


def _from_printed(working: Working, name: str, printed: set[str]) -> Iterator[Expr]:
    """Every formula for a step in printed values. Those are rounded, so `df * mse` and `sst - ssr` differ a little."""
    for step in working.quantities.values():
        for formula in (step.formula, *(route.formula for route in step.routes if not route.is_convention)):
            if step.name == name and formula.names <= printed:
                yield formula
            elif step.name in printed and name in formula.names:
                yield from (solution for _, solution in _turned_round(formula, Name(step.name), printed))


def _turned_round(formula: Expr, value: Expr, known: set[str]) -> Iterator[tuple[str, Expr]]:
    """The one unknown name in `formula = value`, with what it equals."""
    if isinstance(formula, Name):
        yield formula.id, value
    elif isinstance(formula, Call) and formula.function == "sqrt":
        yield from _turned_round(formula.arguments[0], Call("^", (value, _TWO)), known)
    elif isinstance(formula, Call) and formula.function in _OPPOSITES:
        sign, (left, right) = formula.function, formula.arguments
        if right.names <= known:
            yield from _turned_round(left, Call(_OPPOSITES[sign], (value, right)), known)
        elif left.names <= known:
            solution = Call(sign, (left, value)) if sign in "-/" else Call(_OPPOSITES[sign], (value, left))
            yield from _turned_round(right, solution, known)


def _read(formula: Expr) -> frozenset[str]:
    """The names whose values it needs. A sheet tells the sample's size in words."""
    if isinstance(formula, Call) and formula.function == "count":
        return frozenset()
    return frozenset().union(*map(_read, formula.children)) if isinstance(formula, Call) else formula.names
