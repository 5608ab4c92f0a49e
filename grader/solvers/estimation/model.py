"""Reading a model such as `x ~ normal(mu=0)`, and the options beside it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.formula.kinds import did_you_mean
from grader.formula.labels import levels_of
from grader.formula.parser import NAME
from grader.formula.tree import Expr
from grader.solvers.distributions import BUILT_IN, VARIANTS
from grader.solvers.distributions.censored import censored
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
    observed: Expr | None  # 1 for an event, and 0 for a censored time
    hypothesis: Mapping[str, Expr]  # by the name as typed, like `known`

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
    for option in ("observed", "h0", "of"):
        if option in request.options and "mle" not in methods:
            raise SolveError(option, f"{option} is for maximum likelihood. Write mle in the place of mom")
    if distribution.derived_for:
        distribution = _derived(key, distribution, tuple(known), methods)
    frequencies, observed = (
        _column(working, request, option, request.options[option]) if option in request.options else None
        for option in ("freq", "observed")
    )
    if observed:
        distribution = _censored(working, distribution, observed, methods)
    model = Model(
        column=column,
        frequencies=frequencies,
        distribution=distribution,
        known=known,
        unknown=unknown,
        methods=methods,
        is_corrected=_is_corrected(request),
        truth=_values(request, "truth", unknown, {name: name for name in unknown}),
        observed=observed,
        hypothesis=_values(request, "h0", unknown, _meanings(distribution)),
    )
    for method in methods:
        if model.fit(method) is None:
            remedy = distribution.unsolved.get(method, "leave every parameter unknown")
            raise SolveError(method, f"{method} cannot estimate {' and '.join(unknown)} of {name}: {remedy}")
    return model


def _derived(key: str, own: Distribution, known: tuple[str, ...], methods: tuple[str, ...]) -> Distribution:
    assert own.derived_for
    if len(own.parameters) - len(known) > 2:
        example = f"{own.name}({own.parameters[-1].name}=2)"
        raise SolveError(key, f"at most two parameters can be estimated. Give the others, as in {example}")
    try:
        return own.derived_for(tuple(sorted(known)), methods)
    except SolveError as error:
        raise SolveError(key, f"{own.name}: {error}") from None


def _censored(working: Working, distribution: Distribution, observed: Expr, methods: tuple[str, ...]) -> Distribution:
    if "mom" in methods:
        raise SolveError("observed", "the moments of censored data are not those of the distribution. Leave out mom")
    if labels := levels_of(observed, working.levels):
        raise SolveError("observed", f'this is text. Say which label is an event: observed: status == "{labels[0]}"')
    form = censored(distribution)
    if form is None:
        raise SolveError("observed", f"censoring is solved for exponential and weibull, not for {distribution.name}")
    return form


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


def _meanings(distribution: Distribution) -> dict[str, str]:
    """Each name that a value can be given under, with the parameter that it fixes."""
    meanings = {parameter.name: parameter.name for parameter in distribution.parameters}
    return meanings | {restated.parameter.name: restated.of for restated in distribution.restated}


def _unknown(key: str, distribution: Distribution, known: Mapping[str, Expr]) -> tuple[str, ...]:
    meanings, names = _meanings(distribution), [parameter.name for parameter in distribution.parameters]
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


def _values(request: Request, key: str, unknown: tuple[str, ...], meanings: Mapping[str, str]) -> dict[str, Expr]:
    """An option that gives values to some of the estimated parameters."""
    values = request.options.get(key)
    if values is None:
        return {}
    if isinstance(values, str) and len(unknown) == 1:
        values = {unknown[0]: values}
    if not isinstance(values, Mapping) or not 0 < len(values) == len(set(map(meanings.get, values)) & set(unknown)):
        example = ", ".join(f"{name}: 2" for name in unknown)
        kind = "true values" if key == "truth" else "values"
        raise SolveError(key, f"give {kind} of estimated parameters, such as {key}: {{{example}}}")
    return {name: request.number(key, value) for name, value in values.items()}
