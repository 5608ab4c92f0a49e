"""How good an estimate is: information, standard errors and intervals; bias, variance and MSE."""

from itertools import combinations_with_replacement

from grader.formula.parser import parse
from grader.formula.tree import Expr
from grader.solvers.distributions.declaration import Estimate
from grader.solvers.estimation.method import MethodSteps
from grader.solvers.intervals import add_interval
from grader.solvers.large_sample import add_normal_critical_value


def add_likelihood(steps: MethodSteps, level: Expr) -> None:
    distribution = steps.distribution
    hats = ", ".join(steps.symbols[f"{name}_hat"] for name in steps.model.unknown)
    steps.add(
        "loglik", distribution.loglik, rf"\ell({hats})",
        "The log-likelihood at the estimate, with all its constants",
        "Put the estimate into the log-likelihood.", also=steps.fit.loglik_also,
    )  # fmt: skip
    # On a boundary the estimator is not close to normal, and none of what follows holds.
    regular = [each for each in steps.fit.estimates if each.parameter in distribution.information]
    if not regular:
        return
    add_normal_critical_value(steps, level)
    _add_information(steps, regular)
    for restated in steps.restated:
        name, symbol = restated.parameter.name, steps.about(restated.parameter)
        steps.add(
            f"se_{name}", restated.standard_error, rf"\mathrm{{se}}({symbol})", _STANDARD_ERROR,
            "By the delta method, a standard error is scaled by the slope of the transformation.", low="0",
        )  # fmt: skip
        _add_wald(steps, name)


_STANDARD_ERROR = "The large-sample standard error of the estimate of {parameter}"


def _add_information(steps: MethodSteps, estimates: list[Estimate]) -> None:
    distribution, names = steps.distribution, [estimate.parameter for estimate in estimates]
    is_coupled = len(names) == 2 and "cross" in distribution.information
    if distribution.is_information_observed:
        label = "The observed information about {parameter} in the whole sample, at the estimate"
        why = "The observed information is minus the second derivative of the log-likelihood."
    else:
        label = "The expected Fisher information about {parameter} in the whole sample, at the estimate"
        why = "The information is minus the expected second derivative of the log-likelihood."
    for place, name in enumerate(names, 1):
        hat = steps.about(distribution.parameter(name))
        symbol = f"I_{{{place}{place}}}" if is_coupled else f"I_n({hat})"
        steps.add(f"info_{name}", distribution.information[name], symbol, label, why * (place == 1), low="0")
    if is_coupled:
        steps.add("cross", distribution.information["cross"], "I_{12}")
    observed = _add_observed_information(steps, names) if distribution.has_other_observed_information else {}
    for estimate, other in zip(estimates, reversed(names), strict=True):
        name = estimate.parameter
        symbol = rf"\mathrm{{se}}({steps.about(distribution.parameter(name))})"
        if is_coupled:
            variance = f"info_{other} / (info_{names[0]} * info_{names[1]} - cross^2)"
            formula, why = (
                f"sqrt({variance})",
                "The variances are the diagonal of the inverse information matrix.",
            )
        else:
            variance = f"1 / info_{name}"
            formula, why = (
                f"1 / sqrt(info_{name})",
                "In a large sample the variance is one over the information.",
            )
        steps.add(
            f"se_{name}", formula, symbol, _STANDARD_ERROR, why, low="0",
            also=list(filter(None, [estimate.standard_error, "" if is_coupled else f"sqrt({variance})"])),
            conventions=observed.get(name, ()), needs={f"{variance} > 0": "the log-likelihood is flat at the estimate"},
        )  # fmt: skip
        _add_wald(steps, name)
        steps.mistake(
            "variance for standard error",
            "A variance stands where its square root, the standard error, is needed.",
            **{f"se_{name}": variance},
        )  # fmt: skip
    if steps.model.observed:  # censored observations do not hold equal shares of it
        return
    steps.mistake(
        "one observation's information",
        "This uses the information in one observation. The whole sample holds n times as much.",
        **{f"info_{name}": f"({distribution.information[name]}) / n" for name in names},
        cross=f"({distribution.information.get('cross', '0')}) / n",
    )


def _add_observed_information(steps: MethodSteps, names: list[str]) -> dict[str, list[str]]:
    """Software takes standard errors from the curvature at the estimate. Returns that route to each."""
    for first, second in combinations_with_replacement(names, 2):
        # With exact arithmetic, so small a difference is the score's derivative to twenty digits.
        step, score = f"(1 + abs({second})) / 10^25", steps.distribution.scores[first]
        moved = steps.meaning(score, {second: steps.formula(f"{second} + {step}")})
        slope = steps.meaning(f"(at - moved) / ({step})", {"at": steps.formula(score), "moved": moved})
        steps.add(f"observed_{first}_{second}", slope, "J", exact=True, silent=True)
    if len(names) == 1:
        return {names[0]: [f"1 / sqrt(observed_{names[0]}_{names[0]})"]}
    a, b = names
    determinant = f"(observed_{a}_{a} * observed_{b}_{b} - observed_{a}_{b}^2)"
    return {own: [f"sqrt(observed_{other}_{other} / {determinant})"] for own, other in ((a, b), (b, a))}


def _add_wald(steps: MethodSteps, name: str) -> None:
    add_interval(steps, name, name, f"z_crit * se_{name}", "Wald interval for {parameter}")


def add_accuracy(steps: MethodSteps) -> None:
    truth = {}
    for name, value in steps.model.truth.items():
        parameter = steps.distribution.parameter(name)
        steps.add(f"true_{name}", value, parameter.symbol, exact=True, silent=True)
        truth[name] = steps.formula(f"true_{name}")
        if parameter.low or parameter.high:
            steps.require(parameter.inside(f"true_{name}"), f"the true {name} must satisfy {parameter.rule}")
    for estimate in steps.fit.estimates:
        accuracy = steps.accuracy(estimate)
        if accuracy is None:
            continue
        name, hat = estimate.parameter, steps.about(steps.distribution.parameter(estimate.parameter))
        used = [each for each in steps.model.unknown if each in parse(f"{accuracy.bias} + {accuracy.variance}").names]
        steps.blanks["where"] = "".join(
            steps.say(", if ${symbol} = {value}$" if each in truth else ", with ${symbol}$ at its estimate")
            .replace("{symbol}", steps.symbols[each])
            .replace("{value}", steps.printed(f"true_{each}"))
            for each in used
        )
        cause = "the estimator's {} is finite only with {} observations or more".format
        least = accuracy.least_n
        finite = {accuracy.finite_if: "the estimator's variance is infinite in so small a sample"}
        finite = finite if accuracy.finite_if else {}
        bias, variance, mse = (rf"\mathrm{{{word}}}({hat})" for word in ("bias", "Var", "MSE"))
        steps.blanks |= {"bias": f"${bias}$", "variance": f"${variance}$", "mse": f"${mse}$"}
        steps.add(
            f"bias_{name}", steps.meaning(accuracy.bias, truth), bias,
            "The bias of the {method} estimator of {parameter}{where}",
            "The bias is the estimator's expected value less the parameter.",
            needs={f"n >= {least - 1}": cause("mean", least - 1), **finite},
        )  # fmt: skip
        steps.add(
            f"var_{name}", steps.meaning(accuracy.variance, truth), variance,
            "The variance {variance} of the {method} estimator of {parameter}{where}", low="0",
            needs={f"n >= {least}": cause("variance", least), **finite},
        )  # fmt: skip
        steps.add(
            f"mse_{name}", f"var_{name} + bias_{name}^2", mse,
            "The mean squared error {mse} of the {method} estimator of {parameter}{where}",
            "The mean squared error is the variance plus the squared bias.", low="0",
        )  # fmt: skip
        if accuracy.bias != "0":
            steps.mistake(
                "bias left out", "This is the variance alone. The mean squared error adds the squared bias.",
                **{f"mse_{name}": f"var_{name}"},
            )  # fmt: skip
