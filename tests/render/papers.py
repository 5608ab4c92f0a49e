"""A homework like a real one, with other numbers for each seed."""

import math
import random
from dataclasses import replace

from grader.content import Block, Equation, Plot, Prose, Table
from grader.people import Student, sheet_code
from grader.render.pages import Asked, Look, Marked, Paper, Part, ProblemPage, WorkedAnswer

LOOK = Look("Homework 1", "STAT 201", "5 March, 17:00", "Show your working. Round only at the *end*.")
NAMES = ("José Álvarez Muñoz", "Nguyễn Thị Hằng", "Анна Петрова", "Γιώργος Παππάς", "Ann Lee", "Sam O'Neil")
DERIVATION = (
    Prose(r"Take logarithms of the likelihood, and set each derivative of $\ell$ to zero."),
    Equation(r"L=\prod_{i=1}^n\frac{1}{\sqrt{2\pi\sigma^2}}\exp\left(-\frac{(x_i-\mu)^2}{2\sigma^2}\right)"),
    Equation(r"\ell(\mu,\sigma^2)=-\frac n2\ln(2\pi)-\frac n2\ln\sigma^2-\frac1{2\sigma^2}\sum_{i=1}^n(x_i-\mu)^2"),
    Equation(r"\frac{\partial\ell}{\partial\mu}=\frac1{\sigma^2}\sum_{i=1}^n(x_i-\mu)=0\iff\hat\mu=\bar x"),
    Equation(r"\frac{\partial\ell}{\partial\sigma^2}=-\frac n{2\sigma^2}+\frac1{2\sigma^4}\sum(x_i-\mu)^2=0"),
    Equation(r"\operatorname{E}[X]=\alpha\theta,\qquad\operatorname{Var}(X)=\alpha\theta^2"),
)


def shown(value: float, places: int = 4) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def _ratio(sentence: str, left: str, top: float, bottom: float) -> tuple[Block, ...]:
    return Prose(sentence), Equation(rf"{left} = \frac{{{shown(top)}}}{{{shown(bottom)}}} = {shown(top / bottom)}")


def _part(label: str, prompt: str, value: float, *steps: Block) -> Part:
    accepted = f"{value * 0.999:.4f} to {value * 1.001:.4f}"
    return Part(Asked(label, prompt, "1", hint="3 decimals"), WorkedAnswer(f"{value:.3f}", accepted, steps))


def _line(draw: random.Random) -> ProblemPage:
    xs = sorted(draw.sample(range(1, 21), 8))
    ys = [round(40 + 2 * x + draw.gauss(0, 4)) for x in xs]
    xbar, ybar, at = sum(xs) / 8, sum(ys) / 8, draw.randint(5, 15)
    rows = [(x, y, x - xbar, y - ybar, (x - xbar) ** 2, (x - xbar) * (y - ybar)) for x, y in zip(xs, ys, strict=True)]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    b1 = totals[5] / totals[4]
    b0, syy = ybar - b1 * xbar, sum(row[3] ** 2 for row in rows)
    header = (
        "$x_i$",
        "$y_i$",
        r"$x_i-\bar x$",
        r"$y_i-\bar y$",
        r"$(x_i-\bar x)^2$",
        r"$(x_i-\bar x)(y_i-\bar y)$",
    )
    points = tuple((row[0], row[1]) for row in rows)
    ends = tuple((x, b0 + b1 * x) for x in (xs[0], xs[-1]))
    fitted = Plot("$x$", "$y$", points, ends, tuple(((x, y), (x, b0 + b1 * x)) for x, y in points))
    text = (
        Prose("A tutor recorded hours of study $x$ and test score $y$ for 8 students."),
        Table(("$x$", "$y$"), tuple((str(x), str(y)) for x, y in points), is_data=True),
        Prose(r"Fit $\hat y = \hat\beta_0 + \hat\beta_1 x$ by least squares."),
    )
    slope = (
        *DERIVATION,
        Prose("Tabulate the deviations from the means."),
        Table(header, tuple(tuple(map(shown, row)) for row in rows), tuple(map(shown, totals))),
        Prose("Add up the squares."),
        Equation(rf"S_{{xx}} = \sum(x_i-\bar x)^2 = {' + '.join(shown(r[4]) for r in rows)} = {shown(totals[4])}"),
        *_ratio(
            "The slope is $S_{xy}$ over $S_{xx}$.",
            r"\hat\beta_1 = \frac{S_{xy}}{S_{xx}}",
            totals[5],
            totals[4],
        ),
    )
    intercept = rf"\hat\beta_0 = \bar y-\hat\beta_1\bar x = {shown(ybar)}-{shown(b1)}\cdot{shown(xbar)} = {shown(b0)}"
    guess = rf"\hat y = \hat\beta_0+\hat\beta_1x_0 = {shown(b0)}+{shown(b1)}\cdot{at} = {shown(b0 + b1 * at)}"
    parts = (
        _part(
            "1a",
            r"The mean $\bar x$",
            xbar,
            *_ratio("Average.", r"\bar x=\frac1n\sum_{i=1}^nx_i", sum(xs), 8),
        ),
        _part(
            "1b",
            r"The mean $\bar y$",
            ybar,
            *_ratio("Likewise.", r"\bar y=\frac1n\sum_{i=1}^ny_i", sum(ys), 8),
        ),
        _part("1c", r"The slope $\hat\beta_1$", b1, *slope),
        _part("1d", r"The intercept $\hat\beta_0$", b0, Prose("Use the means."), Equation(intercept), fitted),
        _part("1e", f"Predict the score after {at} hours.", b0 + b1 * at, Prose("Substitute."), Equation(guess)),
        _part(
            "1f",
            "The coefficient $R^2$",
            b1 * totals[5] / syy,
            *_ratio("The share explained.", r"R^2=\frac{\mathrm{SSR}}{S_{yy}}", b1 * totals[5], syy),
        ),
    )
    return ProblemPage(1, "Hours of study", "6", text, parts)


def _sample(number: int, xs: list[float]) -> ProblemPage:
    mean = sum(xs) / 8
    squares = sum((x - mean) ** 2 for x in xs)
    rows = tuple((str(x), shown(x - mean), shown((x - mean) ** 2)) for x in xs)
    table = Table(("$x_i$", r"$x_i-\bar x$", r"$(x_i-\bar x)^2$"), rows, (shown(sum(xs)), "0", shown(squares)))
    grid = [mean + (step - 30) / 10 for step in range(61)]
    curve = tuple((mu, -4 * math.log(squares) - 32 * (mu - mean) ** 2 / squares) for mu in grid)
    plot = (Plot(r"$\mu$", r"$\ell(\mu)$", (curve[30],), curve),) if number == 2 else ()
    average = _ratio("Average the sample.", r"\hat\mu=\frac1n\sum_{i=1}^nx_i", sum(xs), 8)
    spread = _ratio("Divide by $n$.", r"\hat\sigma^2=\frac1n\sum_{i=1}^n(x_i-\bar x)^2", squares, 8)
    unbiased = _ratio("Divide by $n-1$.", r"s^2=\frac1{n-1}\sum_{i=1}^n(x_i-\bar x)^2", squares, 7)
    parts = (
        _part(f"{number}a", r"The estimate $\hat\mu$", mean, *DERIVATION, *average, *plot),
        _part(f"{number}b", r"The estimate $\hat\sigma^2$", squares / 8, table, *spread, *average, *unbiased),
        _part(
            f"{number}c",
            "The unbiased estimate $s^2$",
            squares / 7,
            *unbiased,
            *_ratio("So", "q", mean, squares),
        ),
    )
    text = Prose(rf"These 8 weights are a sample from $N(\mu, \sigma^2)$: {', '.join(map(str, xs))}.")
    return ProblemPage(number, "", "3", (text,), parts)


def key(seed: int = 0) -> Paper:
    draw = random.Random(seed)
    weights = [round(draw.gauss(50, 6), 1) for _ in range(8)]
    times = [round(draw.gammavariate(3, 4), 1) for _ in range(8)]
    student = Student(f"s{1000 + seed}", NAMES[seed % len(NAMES)], section="A")
    return Paper("key", student, sheet_code(str(seed)), "12", (_line(draw), _sample(2, weights), _sample(3, times)))


def sheet(seed: int = 0) -> Paper:
    paper = key(seed)
    problems = (replace(page, parts=tuple(Part(part.asked) for part in page.parts)) for page in paper.problems)
    return replace(paper, kind="sheet", problems=tuple(problems))


def feedback(seed: int = 0) -> Paper:
    draw = random.Random(-seed)

    def marked(part: Part) -> Part:
        typed = f"{draw.uniform(0, 150):.3f}"
        if draw.random() < 0.75:
            return Part(part.asked, marked=Marked(typed, typed, "correct", "1", ""))
        reason = f"This is what dividing by n gives, which is {typed}."
        return replace(part, marked=Marked(typed.replace(".", ","), typed, "mistake", "0", reason))

    paper = key(seed)
    problems = tuple(replace(page, parts=tuple(map(marked, page.parts))) for page in paper.problems)
    return replace(paper, kind="feedback", problems=problems, score=str(draw.randint(3, 12)))


def with_text(*blocks: Block, parts: tuple[Part, ...] = ()) -> Paper:
    return replace(sheet(), problems=(ProblemPage(1, "", "1", blocks, parts),))
