"""Problems that nobody chose: a seeded mix of scales, fits, transformations, decimals and authors' own formulas.

Each kind returns a problem's keys, and the book that its simulated students work from.
"""

from tests.simulation import estimation as e
from tests.simulation import introductory, models
from tests.simulation import regression as r
from tests.simulation.book import Book
from tests.simulation.scales import between, places, predictor, some

_ABOUT_A_LINE = "xbar ybar sxx sxy b1 b0 fit r sst ssr sse r2 df mse s se_b1 t_b1 p_b1 f b1_low b1_high ci_low pi_high"


def generated(chance):
    kinds = [_line] * 6 + [_logarithms, _two_predictors, _normal, _normal, _rate, _gamma]
    kinds += [_own_line, _own_t_test, _own_proportion, _own_chi_squared, *introductory.KINDS, *models.KINDS]
    kind = chance.choice(kinds)
    problem, book = kind(chance)
    shown = [f"{{{{ {name} }}}}" for name in problem["data"]]
    problem |= {"id": kind.__name__.strip("_"), "text": " ".join(shown)}
    if chance.random() < 0.6:
        problem["decimals"] = chance.randint(0, 4)
    if chance.random() < 0.2:
        problem["ask"] = [_with_decimals(each, chance.randint(0, 4)) for each in problem["ask"]]
    return problem, book


def _with_decimals(question, decimals):
    return (question if isinstance(question, dict) else {"id": question}) | {"decimals": decimals}


def _line_data(chance):
    n = chance.choice([5, 6, 7, 8, 10, 12, 15, 30])
    x, middle, width = predictor(chance, n)
    rise = between(chance, 0.05, 300_000)
    level, scatter = rise * between(chance, 0.5, 50), rise * between(chance, 0.002, 0.6)
    slope = chance.choice([-1, 1, 1]) * rise / width
    y = f"round({level:f} + {slope:.12f} * (x - {middle}) + normal(0, {scatter:f}, {n}), {places(scatter)})"
    return {"x": x, "y": y, "x0": f"x[{n}] + x[2] - x[1]"}


def _line(chance):
    ask = some(chance, _ABOUT_A_LINE)
    return {"data": _line_data(chance), "solve": {"ols": "y ~ x", "at": "x0"}, "ask": ask}, r.LINE


def _logarithms(chance):
    n, size, scatter = chance.randint(6, 12), between(chance, 5, 100_000), between(chance, 0.01, 0.3)
    x, middle, width = predictor(chance, n)
    rise = chance.uniform(-2, 2) / width
    y = f"round({size:f} * exp({rise:.12f} * (x - {middle}) + normal(0, {scatter}, {n})), {places(size * scatter)})"
    ask = [*some(chance, "b1 b0 fit r2 s se_b1"), {"id": "back", "value": "exp(fit)"}]
    data = {"x": x, "y": y, "x0": f"x[{n}] + x[2] - x[1]"}
    book = r.logarithms("printed.x").plus(back="exp(fit)", unrounded=["x"])
    return {"data": data, "solve": {"ols": "ln(y) ~ x", "at": "x0"}, "ask": ask}, book


def _two_predictors(chance):
    n, scatter = chance.randint(7, 12), between(chance, 0.05, 2000)
    (x1, middle, width), (x2, other_middle, other_width) = predictor(chance, n), predictor(chance, n)
    terms = f"{scatter * 9 / width:.12f} * (x1 - {middle}) + {scatter * 4 / other_width:.12f} * (x2 - {other_middle})"
    y = f"round({30 * scatter:f} + {terms} + normal(0, {scatter:f}, {n}), {places(scatter)})"
    data = {"x1": x1, "x2": f"shuffle({x2})", "y": y, "n": n}
    book = r.two_terms("x1", "x2").plus(
        residual="y - b0 - b1 * u - b2 * v", sse="sum(residual**2)", s="sqrt(sse / (n - 3))"
    )
    return {"data": data, "solve": {"ols": "y ~ x1 + x2"}, "ask": some(chance, "b1 b2 b0 sse s")}, book


def _sample(chance, n):
    mean = between(chance, 0.01, 500_000)
    scatter = mean * between(chance, 0.001, 0.3)
    return f"round(normal({mean:f}, {scatter:.8f}, {n}), {places(scatter)})", mean, scatter


def _normal(chance):
    x, _, _ = _sample(chance, chance.choice([5, 8, 12, 40]))
    ask = some(chance, "mu_hat sigma2_hat sigma_hat s2")
    return {"data": {"x": x}, "solve": {"mle": "x ~ normal"}, "ask": ask}, e.NORMAL


def _rate(chance):
    mean = between(chance, 0.02, 20_000)
    x = f"round(exponential({1 / mean:.9f}, {chance.randint(6, 15)}) + {mean / 20:f}, {places(mean)})"
    ask = some(chance, "xbar rate_hat se_rate rate_low rate_high")
    return {"data": {"x": x}, "solve": {"mle": "x ~ exponential"}, "ask": ask}, e.EXPONENTIAL


def _gamma(chance):
    shape, scale = between(chance, 1.5, 200), between(chance, 0.01, 5000)
    x = f"round(gamma({shape}, {scale:f}, {chance.randint(6, 12)}) + {scale / 10:f}, {places(scale)})"
    ask = some(chance, "xbar shape_hat scale_hat")
    return {"data": {"x": x}, "solve": {"mom": "x ~ gamma"}, "ask": ask}, e.GAMMA_BY_MOMENTS


def _own_line(chance):
    define = {
        "mx": "mean(x)",
        "my": "mean(y)",
        "slope": "sum((x - mx) * (y - my)) / sum((x - mx)^2)",
        "start": "my - slope * mx",
        "ahead": "start + slope * x0",
        "errors": "y - start - slope * x",
        "spread": "sqrt(sum(errors^2) / (count(x) - 2))",
    }
    book = Book(
        {
            "mx": "total(x) / n",
            "my": "total(y) / n",
            "products": "sum((x - mx) * (y - my))",
            "squares": "sum((x - mx)**2)",
            "slope": "products / squares",
            "shift": "slope * mx",
            "start": "my - shift",
            "ahead": "start + slope * x0",
            "errors": "y - start - slope * x",
            "variance": "sum(errors**2) / (n - 2)",
            "spread": "sqrt(variance)",
        }
    )
    return {"data": _line_data(chance), "define": define, "ask": some(chance, "mx slope start ahead spread")}, book


def _own_t_test(chance):
    n = chance.choice([5, 9, 16, 25])
    x, mean, scatter = _sample(chance, n)
    data = {"x": x, "claim": f"round({mean + chance.uniform(-1, 1) * scatter:.8f}, {places(scatter)})"}
    define = {
        "xbar": "mean(x)",
        "s": "sd(x)",
        "df": "count(x) - 1",
        "se": "s / sqrt(count(x))",
        "t": "(xbar - claim) / se",
        "p": "2 * pt(-abs(t), df)",
        "low": "xbar - qt(0.975, df) * se",
    }
    book = Book(e.SAMPLE.steps, unrounded=frozenset({"df"})).plus(
        s="sqrt(s2)",
        df="n - 1",
        root_n="sqrt(n)",
        se="s / root_n",
        t="(xbar - claim) / se",
        p="2 * t_below(-abs(t), df)",
        margin="t_table(percent(195) / 2, df) * se",
        low="xbar - margin",
        m2="sxx / n",
        s2="sxx / (n - 1)",
    )
    return {"data": data, "define": define, "ask": some(chance, "xbar s df se t p low")}, book


def _own_proportion(chance):
    n, share = int(between(chance, 40, 50_000)), between(chance, 0.05, 0.7)
    data = {"n": n, "k": f"binomial(n - 2, {share}) + 1", "p0": share}
    define = {
        "share": "k / n",
        "se": "sqrt(p0 * (1 - p0) / n)",
        "z": "(share - p0) / se",
        "p": "2 * (1 - pnorm(abs(z)))",
        "high": "share + qnorm(0.975) * sqrt(share * (1 - share) / n)",
    }
    book = Book(
        {
            "share": "k / n",
            "variance": "p0 * (1 - p0) / n",
            "se": "sqrt(variance)",
            "z": "(share - p0) / se",
            "p": "2 * (1 - normal_table(abs(z)))",
            "own_se": "sqrt(share * (1 - share) / n)",
            "high": "share + z_table(percent(195) / 2) * own_se",
        }
    )
    return {"data": data, "define": define, "ask": some(chance, "share se z p high")}, book


def _own_chi_squared(chance):
    size, cells = int(between(chance, 10, 5000)), chance.randint(2, 5)
    data = {"a": f"poisson({size}, {cells}) + 5", "b": f"poisson({2 * size}, {cells}) + 5", "n": cells}
    define = {
        "everyone": "sum(a) + sum(b)",
        "ea": "(a + b) * sum(a) / everyone",
        "eb": "(a + b) * sum(b) / everyone",
        "chi2": "sum((a - ea)^2 / ea) + sum((b - eb)^2 / eb)",
    }
    steps = {name: formula.replace("^", "**") for name, formula in define.items()}
    steps |= {name: steps[name].replace("sum", "total") for name in ("everyone", "ea", "eb")} | {"first": "ea[0]"}
    ask = ["everyone", {"id": "first", "value": "ea[1]"}, "chi2"]
    return {"data": data, "define": define, "ask": ask}, Book(steps, unrounded=frozenset({"everyone"}))
