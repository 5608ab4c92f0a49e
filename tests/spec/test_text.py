"""Expressions in text mean what they mean under `define`."""

import random

import pytest

from grader.content import Prose, Table
from grader.formula.numbers import Number, Undefined, fixed
from grader.phrases import Phrases
from grader.spec.template import Template, TemplateError
from grader.spec.variant import Variant
from grader.spec.wording import Wording
from tests.support import load_text, spec_text, variant_of

DATA = {"z": "2", "a": "-2.50", "p": "0.4567", "count": "3", "x": ["1", "2.5", "4"], "y": ["3", "1", "7"]}
VARIANT = variant_of(
    {"text": "{{ a }}", "data": DATA, "solve": {"mle": "x ~ exponential", "mom": "x ~ exponential"}, "ask": ["z"]}
)


def template(text):
    return Template(text, VARIANT.problem.names)


def wording():
    return Wording(VARIANT.problem, VARIANT.evaluation, Phrases())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ exp(-z^2/2) }} {{ 2^3^2 }} {{ -z**2 }} {{-z}} {{ 2^-1 }}", "0.135 512 -4 -2 0.5"),
        ("{{ 1e-3 }} {{ .5 }} {{ 12345678901234567891 }}", "0.001 0.5 12345678901234567891"),
        ("{{ 0.10000000000000000001 > 0.1 }} {{ 1 < z <= 2 }} {{ z = 2 }} {{ not z = 2 or z ≠ 2 }}", "1 1 1 0"),
        ("{{ 6 ÷ z × 3 − 1 }} {{ log(e) }} {{ length(x) }} {{ pi | round(2) }} {{ gamma(4) }}", "8 1 3 3.14 6"),
        ("{{ if(z > 1, a, 1 / 0) }} {{ ifelse(x > 2, 1, 0) }} {{ sum(x = 4) }}", "-2.50 0, 1, 1 1"),
        ("{{ mle.rate_hat }} {{ x[z + 1] }} {{ [x, 5][4] }} {{ count + count(x) }}", "0.4 4 5 6"),
        ("{{ 100 * p | round(1) }} {{ 1/3 | round(2) }} {{ -z^2 | round(1) }}", "45.7 0.33 -4.0"),
        ("{{ 1 + p | round(1) * 10 }} {{ 15 / x | sum }} {{ x | length - 1 }} {{ p | int }}", "6 2 2 0"),
        ("{{ 7 // z }} {{ -7 % z }} {{ 1 + 7 % z * 3 }} {{ signif(p * 0.1, 4) }}", "3 1 4 0.04567"),
        ('{{ "up" if a > 0 else "flat" if a = 0 else "down" }}{{ "s" if z = 1 }}', "down"),
        (r"""{{ "a^b }} $\bar x$" }} {{ 'it\'s' }}""", r"a^b }} $\bar x$ it's"),
        ("{% if -z^2 < 0 %}minus{% else %}plus{% endif %}", "minus"),
        ("{% if x > 2 %}all{% elif any(x > 2) %}some{% else %}none{% endif %}", "some"),
        ("{% if z != 2 and 1 / (z - 2) > 0 %}a{% elif z in [1, 2] and z not in y %}b{% endif %}", "b"),
        ("{% set w = 2^3^2 %}{% set u, v = 1, a %}{{ w + u }} {{ v }}", "513 -2.50"),
        ("{% for u, v in zip(x, y) %}{{ u * v }}{% if not loop.last %}, {% endif %}{% endfor %}", "3, 2.5, 28"),
        ("{% for i in range(1, z + 1) %}{% set z = 9 %}{{ x[i] }};{% endfor %}{{ z }}", "1;2.5;2"),
        ("{% for v in x if v > 9 %}{{ v }}{% else %}none{% endfor %}", "none"),
        ('{% for w in ("a", "b",) %}{{ w }}{{ w == "b" }}{{ ["c", "d"][loop.index] }}{% endfor %}', "a0cb1d"),
        ('{{ x | sort | join(" < ") }} {{ "%.1f" | format(p) }}', "1 < 2.5 < 4 0.5"),
        ("a  {%- if true -%}  b {{- z -}}  c{% endif %} {% raw %}{{ d }}{% endraw %}", "ab2c {{ d }}"),
    ],
)
def test_text_is_filled_in(text, expected):
    assert wording().blocks(template(text)) == (Prose(expected),)


def random_formula(chance, depth):
    """Few brackets, so that its value hangs on precedence."""
    if not depth:
        return chance.choice(["z", "a", "p", "2", "3", ".5", "1e-1", "1.00000000000000000001", "pi", "e", "x[2]"])
    first, second, third = (random_formula(chance, chance.randrange(depth)) for _ in range(3))
    sign = chance.choice(["+", "-", "*", "/", "^", "**", "−", "×", "÷", "<", "≥", "=", "!=", "and", "or"])
    shapes = [f"{first} {sign} {second}"] * 6 + [f"-{first}", f"({first})", f"(not {first})", f"exp(-{first}^2)"]
    shapes += [f"ifelse({first}, {second}, {third})", f"log(1 + abs({first}))", f"mean(x {sign} {first})"]
    return chance.choice(shapes)


@pytest.mark.parametrize("seed", range(4))
def test_a_formula_prints_the_value_that_it_has_under_define(seed):
    chance = random.Random(seed)
    formulas = {f"v{place}": random_formula(chance, 4) for place in range(60)}
    (problem,) = load_text(spec_text({"data": DATA, "define": formulas, "ask": ["z"]})).problems
    evaluation, compared = Variant(problem, VARIANT.data).evaluation, 0
    for name, formula in formulas.items():
        try:
            expected = evaluation.value(name)
        except Undefined:
            continue
        text = f"{{{{ round({formula}, 25) }}}} {{% if {formula} %}}yes{{% else %}}no{{% endif %}}"
        printed = Wording(problem, evaluation, Phrases()).line(Template(text, problem.names))
        assert printed == f"{fixed(expected, 25)} {'yes' if expected else 'no'}", formula
        compared += 1
    assert compared > 40


def test_what_is_shown_rounded_counts_as_printed():
    filled = wording()
    text = "{{ round(p, 2) }} {{ signif(p, 1) }} {{ (x / 3)[1] }} {{ a }} {{ table(Sevenths=y / 7 | round(1)) }}"
    assert filled.blocks(template(text))[1] == Table(("Sevenths",), (("0.4",), ("0.1",), ("1.0",)), is_data=True)
    assert filled.printed == {
        Number("0.4567"): [Number("0.46"), Number("0.5")],
        Number(1, 3): [Number("0.333")],
        Number(3, 7): [Number("0.4")],
        Number(1, 7): [Number("0.1")],
    }


@pytest.mark.parametrize(
    ("text", "names", "calculates"),
    [
        ("{{ table(x, y, headers=['a', 'b']) }} {{ x[1] }}", {"x", "y"}, False),
        ("{% for z in x %}{{ z }}{% endfor %}{{ mle.rate_hat }}", {"x", "mle.rate_hat"}, False),
        ("{% set a = a | round(1) %}{{ a }}", {"a"}, True),
        ("{{ table(Twice=2 * x) }}", {"x"}, True),
    ],
)
def test_a_text_knows_what_it_uses(text, names, calculates):
    assert (template(text).names, template(text).calculates) == (names, calculates)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ 2z }}", "write * for a product"),
        ("{{ z + }}", "ends too early"),
        ("{{ z", "never closed"),
        ("{{ meen(x) }}", "Did you mean 'mean'?"),
        ("{{ sqrt(1, 2) }}", "cannot take 2"),
        ("{{ z | upper }}", "the filters are"),
        ("{{ loop.index }}", "no '.index'"),
        ("{% if z %}", "needs an {% endif %}"),
        ("{% endfor %}", "no if or for"),
        ("{% for x %}{% endfor %}", "for v in x"),
        ("{% if z %}" * 100, "nested too deeply"),
        ("{{ " + "(" * 500 + " }}", "at most 60"),
        ("{{ z" + " | abs" * 500 + " }}", "at most 60"),
    ],
)
def test_a_mistake_is_reported_with_its_line(text, message):
    with pytest.raises(TemplateError) as caught:
        template(f"First\n{{{{ z\n}}}}\n{text}")
    assert message in str(caught.value)
    assert caught.value.line == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ z / 0 }}", "division by zero"),
        ("{{ x[0] }}", "count from 1"),
        ("{% if z = 1 %}{% set w = 1 %}{% endif %}{{ w }}", "has not been set"),
        ("{% set w = 'ab' %}" + "{% set w = [w, w] | join %}" * 40, "longer than"),
        ("{% set w = x %}" + "{% set w = [w, w] %}" * 40, "at most 100,000"),
    ],
)
def test_text_that_cannot_be_filled_in_says_why(text, message):
    with pytest.raises(Undefined, match=message):
        wording().line(template(text))
