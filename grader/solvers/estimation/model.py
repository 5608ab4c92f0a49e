"""Reading a model such as `x ~ normal(mu=0)`, and the options beside it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.formula.kinds import did_you_mean
from grader.formula.parser import NAME
from grader.formula.tree import Expr
from grader.solvers.distributions import BUILT_IN, VARIANTS
from grader.solvers.distributions.declaration import Distribution, Fit
from grader.solvers.steps import Request, SolveError
from grader.working.graph import Working

METHODS = ("mle", "mom")


@dataclass(frozen=True)
class Model:
    column: Expr
    frequencies: Expr | None
    distribution: Distribution
    known: Mapping[str, Expr]  # by the name as typed, which may be a restated parameter's
    unknown: tuple[str, ...]
    methods: tuple[str, ...]
    is_corrected: bool  # the variance that is matched divides by n - 1
    truth: Mapping[str, Expr]

    def fit(self, method: str) -> Fit | None:
        fits = self.distribution.mle if method == "mle" else self.distribution.mom
        return next((fit for fit in fits if set(fit.parameters) == set(self.unknown)), None)


def read_model(working: Working, request: Request) -> Model:
    methods = tuple(method for method in METHODS if method in request.options)
    key = methods[0]
    column, name, known = _read(working, request, key)
    if len(methods) > 1 and _read(working, request, "mom") != (column, name, known):
        raise SolveError("mom", "mle and mom share one sample and model. Write the same after both")
    distribution = _distribution(request, key, name, known)
    unknown = _unknown(key, distribution, known)
    frequencies = None
    if "freq" in request.options:
        frequencies = _column(working, request, "freq", request.options["freq"])
    truth = _truth(request, unknown)
    model = Model(column, frequencies, distribution, known, unknown, methods, _is_corrected(request), truth)
    for method in methods:
        if model.fit(method) is None:
            remedy = distribution.unsolved.get(method, "leave every parameter unknown")
            raise SolveError(method, f"{method} cannot estimate {' and '.join(unknown)} of {name}: {remedy}")
    return model


def _column(working: Working, request: Request, key: str, text: object) -> Expr:
    formula = request.formula(key, text) if isinstance(text, str) else None
    if formula is None or working.kind_of(formula) != "column":
        columns = ", ".join(sorted(request.columns)) or "none yet. Write even one value as a list: [13]"
        raise SolveError(key, f"'{str(text).strip()}' is not a column of values. The data's columns: {columns}")
    return formula


def _read(working: Working, request: Request, key: str) -> tuple[Expr, str, dict[str, Expr]]:
    text = request.options[key]
    parts = isinstance(text, str) and re.fullmatch(rf"([^~]+)~\s*({NAME})\s*(?:\((.*)\))?\s*", text, re.S)
    if not parts:
        raise SolveError(key, "write column ~ distribution, such as x ~ normal or x ~ binomial(trials=10)")
    before, *pairs = re.split(rf"(?:^|,)\s*({NAME})\s*=(?!=)", parts[3] or "")
    names = pairs[::2]
    if before.strip() or len(set(names)) < len(names):
        raise SolveError(key, "name each known parameter once, as in normal(mu=0), and leave out those to be estimated")
    known = {name: request.number(key, value) for name, value in zip(names, pairs[1::2], strict=True)}
    return _column(working, request, key, parts[1]), parts[2], known


def _distribution(request: Request, key: str, name: str, known: Mapping[str, Expr]) -> Distribution:
    own = request.distributions.get(name)
    distribution = own if isinstance(own, Distribution) else BUILT_IN.get(name.lower())
    if distribution is None:
        names = [*BUILT_IN, *request.distributions]
        hint = did_you_mean(name, names) or f" Choose from {', '.join(names)}, or declare it under distributions."
        raise SolveError(key, f"there is no distribution '{name}'.{hint}")
    option, forms = ("", {}) if own else VARIANTS.get(distribution.name, ("", {}))
    for other in ("by", "from"):
        if other in request.options and other != option:
            takers = " and ".join(each for each, (taken, _) in VARIANTS.items() if taken == other)
            raise SolveError(other, f"'{other}' is for {takers}, not for {name}. Leave it out")
    if option in request.options:
        chosen = forms.get(str(request.options[option]))
        if chosen is None:
            raise SolveError(option, f"write {' or '.join(f'{option}: {value}' for value in forms)}")
        return chosen
    return next((form for value, form in forms.items() if value in known), distribution)


def _unknown(key: str, distribution: Distribution, known: Mapping[str, Expr]) -> tuple[str, ...]:
    meanings = {parameter.name: parameter.name for parameter in distribution.parameters}
    names = list(meanings)
    meanings |= {restated.parameter.name: restated.of for restated in distribution.restated}
    for name in known:
        if name not in meanings:
            listed = f"{', '.join(meanings)}.{did_you_mean(name, meanings)}"
            raise SolveError(key, f"{distribution.name} has no parameter '{name}', only {listed}")
    fixed = {meanings[name] for name in known}
    if len(fixed) < len(known):
        raise SolveError(key, f"{' and '.join(known)} say the same thing twice. Keep one")
    if len(fixed) == len(names):
        raise SolveError(key, "every parameter is given, so none is left to estimate. Leave one out")
    return tuple(name for name in names if name not in fixed)


def _is_corrected(request: Request) -> bool:
    if "divisor" not in request.options:
        return False
    divisor = str(request.options["divisor"]).replace(" ", "").replace("−", "-")
    if divisor not in ("n", "n-1"):
        raise SolveError("divisor", "write divisor: n or divisor: n-1")
    if "mom" not in request.options and divisor != "n":
        raise SolveError("divisor", "the divisor is for mom. With mle, ask for s2 to divide by n - 1")
    return divisor == "n-1"


def _truth(request: Request, unknown: tuple[str, ...]) -> dict[str, Expr]:
    truth = request.options.get("truth")
    if truth is None:
        return {}
    if isinstance(truth, str) and len(unknown) == 1:
        truth = {unknown[0]: truth}
    if not isinstance(truth, Mapping) or not truth or not set(truth) <= set(unknown):
        example = ", ".join(f"{name}: 2" for name in unknown)
        raise SolveError("truth", f"give true values of estimated parameters, such as truth: {{{example}}}")
    return {name: request.number("truth", value) for name, value in truth.items()}
