import pytest

from grader.errors import GraderError
from grader.render.glyph_boxes import Box, Run
from grader.render.maths import display_lines, inline_pieces, latex_problem


def places(box: Box) -> dict[str, tuple[float, float, float]]:
    return {run.text: (x, y, scale) for x, y, scale, run in box.marks if isinstance(run, Run)}


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac12 + x^23", "12+x23"),
        (r"\mathbf{X}^\mathsf{T}\boldsymbol\beta \in \mathbb R", "XTβ∈ℝ"),
        (r"\operatorname*{arg\,max}_\theta \ell(\theta) \ne \psi'(h)", "argmaxθℓ(θ)≠ψ′(h)"),
        (r"\left\{ x \middle| x \le -1 \right.", "{x|x≤-1"),
        (r"\begin{cases} 1 & \text{if $x$ is 5\%} \\ 0 & \text{else} \end{cases}", "{1if x is 5%0else"),
        (r"\begin{array}{r|l} 1 & 2 \\ \hline 3 & 4 \end{array}", "1234"),
        (r"a &= b \\[2pt] &\approx {n \choose k}", "a=b≈(nk)"),
        (r"\int_0^\infty \sqrt[3]{x}\,dx \not= \lfloor y \rfloor", "∫0∞3√xdx≠⌊y⌋"),
    ],
)
def test_maths_reads_in_order(latex: str, text: str) -> None:
    assert latex_problem(latex) is None
    assert display_lines(latex, 40)[0].text == text


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\alhpa", r"\alhpa is not a known command"),
        (r"\frac{1}{2", "a closing } is missing"),
        ("x}", "} closes nothing"),
        (r"\frac{1}", r"\frac lacks an argument"),
        (r"\left( x", r"a closing \right is missing"),
        (r"\left x \right)", "x is not a bracket"),
        ("x^2^3", "twice"),
        (r"\begin{tabular}x\end{tabular}", "tabular is not a known environment"),
        ("{" * 500 + "}" * 500, "nested too deeply"),
    ],
)
def test_bad_latex_is_explained(latex: str, reason: str) -> None:
    assert reason in str(latex_problem(latex))
    with pytest.raises(GraderError) as error:
        inline_pieces(latex)
    assert latex in str(error.value)


def test_scripts_are_smaller_and_off_the_baseline() -> None:
    at = places(inline_pieces("x_i^k + 7")[0])
    assert at["x"][1:] == at["7"][1:] == (0, 1)
    assert at["i"][1] < 0 < at["k"][1]
    assert at["i"][2] == at["k"][2] < 1


def test_a_sign_is_closer_to_its_number_than_a_subtraction_is() -> None:
    sign, subtraction = places(inline_pieces("a = -5")[0]), places(inline_pieces("a - 5")[0])
    assert subtraction["5"][0] - subtraction["-"][0] - (sign["5"][0] - sign["-"][0]) == pytest.approx(4 / 18)


def test_size_depends_only_on_the_count_of_digits() -> None:
    assert inline_pieces("11.1 + 7 = 1")[0].width == inline_pieces("80.9 + 4 = 0")[0].width


def test_long_equations_break_at_relations_and_then_at_signs() -> None:
    terms = " + ".join(f"({n}.5 - 3)^2" for n in range(12))
    lines = display_lines(f"S = {terms} = 1234567.891011121314151617181920212223", 24)
    assert all(line.width <= 24 for line in lines)
    assert [line.text[0] for line in lines] == ["S", *"+" * (len(lines) - 2), "="]
    assert all(scale == 1 for line in lines for *_, scale, run in line.marks if run.text == "=")


def test_what_cannot_break_shrinks() -> None:
    (line,) = display_lines(rf"\frac{{{'1 + ' * 60}1}}{{2}}", 30)
    assert line.width == pytest.approx(30)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{52.5}{107} + 52.5 = 00.1", "52,5107+52,5=00,1"),
        (r"e^{1.25} + 10 + \text{at 95 percent}", "e1,25+10+at 95 percent"),
        (" + ".join(map(str, range(10, 130))), "+".join(map(str, range(10, 130)))),
    ],
)
def test_equations_that_share_a_layout_keep_their_own_numbers(latex: str, text: str) -> None:
    assert "".join(line.text for line in display_lines(latex, 40, ",")) == text
