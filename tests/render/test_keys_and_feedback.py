from dataclasses import replace
from decimal import Decimal

import pytest

from grader.api.solving import drawn
from grader.content import Block, Equation, Plot, Prose, Table
from grader.documents import class_keys
from grader.documents.papers import Papers, printer
from grader.documents.results import Mark, StudentResult
from grader.exchange.sources import Sources
from grader.render.pages import Look, Paper
from grader.render.printer import Printer
from tests.render.listening import listen, texts
from tests.support import ROOT

LINES = """
title: Lines
seed: three lines
problems:
  - {id: a, text: "{{ x }} {{ y }}", data: {x: [1, 2, 4, 7], y: [2, 3, 7, 9]}, solve: {ols: y ~ x}, ask: [b1]}
  - {id: b, text: "{{ t }} {{ w }}", data: {t: [1, 3, 4, 8], w: [5, 3, 7, 9]}, solve: {ols: w ~ t}, ask: [b1]}
  - {id: c, text: "{{ x }} {{ y }}", data: {x: [1, 2, 5, 7], y: [2, 4, 7, 9]}, solve: {ols: y ~ x}, ask: [b1]}
  - {id: d, text: "{{ x }} {{ y }}", data: {x: [1, 2, 5, 7], y: [2, 4, 7, 9]}, solve: {ols: y ~ 0 + x}, ask: [b1]}
  - id: e
    text: "{{ table(u, v, y) }}"
    data: {u: [3, 7, 8, 11, 12, 14], v: [11, 2, 12, 3, 0, 8], y: [20, 23, 31, 33, 35, 44]}
    solve: {ols: y ~ u + v}
    ask: [b1]
"""
LATE = "Handed in late: 10% is taken off."


class Homework:
    def __init__(self, sources: Sources) -> None:
        self.solved = drawn(sources, "sample")
        self.papers = Papers(self.solved.layout, self.solved.handout)
        self.printer = printer(sources.spec)

    def feedback(self, verdicts: dict[str, str], late: tuple[str, ...] = (), with_solutions: bool = True) -> Paper:
        marks = []
        for name, label in self.solved.layout.labels.items():
            verdict = verdicts.get(label, "correct")
            points = Decimal(verdict in ("correct", "follow_through")) * Decimal("0.9" if label in late else 1)
            note = f"A remark. {LATE}" if label in late else ""
            marks.append(Mark(name, label, "7", "7", "", "", points, Decimal(1), verdict, note))
        result = StudentResult(self.solved.handout.student, Decimal(5), Decimal(12), "complete", tuple(marks))
        return self.papers.feedback(result, with_solutions)


@pytest.fixture(scope="module")
def baseline() -> Homework:
    return Homework(Sources.at(ROOT / "benchmark/homework.yaml"))


@pytest.fixture(scope="module")
def lines() -> Paper:
    return Homework(Sources("lines.yaml", {"lines.yaml": LINES.encode()})).papers.key()


def steps(paper: Paper, number: int) -> list[Block]:
    return [block for part in paper.problems[number - 1].parts if part.solution for block in part.solution.steps]


def written(blocks: list[Block]) -> str:
    return "\n".join(getattr(block, "markdown", getattr(block, "latex", "")) for block in blocks)


def test_the_baseline_key_has_three_pages_and_two_in_a_class(baseline: Homework) -> None:
    key = baseline.papers.key()
    assert len(texts(baseline.printer.pdf(key))) == 3
    assert len(texts(baseline.printer.pdf(class_keys.calculations(key)))) == 2


def test_a_class_key_is_divided_without_loss(baseline: Homework) -> None:
    key = baseline.papers.key()
    front, own = class_keys.methods(key, baseline.solved.layout.spec.say), class_keys.calculations(key)
    assert front and "normal equations" in written(list(front.problems[0].text))
    assert "normal equations" not in written(steps(own, 1))
    for number, problem in enumerate(front.problems, start=1):
        lost = [block for block in steps(key, number) if block not in (*problem.text, *steps(own, number))]
        assert all(isinstance(block, Plot | Prose) for block in lost) and len(lost) <= 2
    answers = [part.solution.answer.strip("$") for problem in key.problems for part in problem.parts]
    assert not any(answer in text for text in texts(baseline.printer.pdf(front)) for answer in answers)


def test_an_answer_stands_on_its_questions_line(baseline: Homework) -> None:
    key = baseline.papers.key()
    solution = key.problems[0].parts[0].solution
    line = f"1a The mean x bar of x Answer {solution.answer.strip('$')} Accepted {solution.accepted} 1 point"
    assert line in listen(baseline.printer.pdf(key)).text


def test_a_problem_has_one_table_and_no_step_that_only_renames(baseline: Homework) -> None:
    key = baseline.papers.key()
    assert [sum(isinstance(block, Table) for block in steps(key, number)) for number in (1, 2, 3)] == [1, 1, 1]
    equations = [block.latex for number in (1, 2) for block in steps(key, number) if isinstance(block, Equation)]
    assert [latex.count(" = ") for latex in equations if latex.startswith(r"\mathrm{SST}")] == [3]
    assert any(latex.startswith(r"\hat{\sigma}^2 = m_2 = \frac") for latex in equations)


def test_a_document_derives_each_thing_once(lines: Paper) -> None:
    first, other_letters, same, through_origin = (written(steps(lines, number)) for number in (1, 2, 3, 4))
    assert "normal equations" in first and "normal equations" not in other_letters + same
    assert "The derivation is in problem 1, with other letters." in other_letters
    assert "The derivation is in problem 1." in same
    assert "With no intercept" in through_origin


def test_a_matrix_has_the_digits_that_the_next_step_needs(lines: Paper) -> None:
    text = written(steps(lines, 5))
    assert r"6 & 55 & 36 \\ 55 & 583 & 288" in text
    assert "2.37569 & -0.172237 & -0.105031" in text


def test_feedback_opens_with_every_verdict_and_works_only_what_was_missed(baseline: Homework) -> None:
    paper = baseline.feedback({"1d": "wrong", "1e": "follow_through"}, late=("2a", "2b"))
    assert [part.asked.label for problem in paper.problems for part in problem.parts if part.solution] == ["1d"]
    assert "S_{xx} =" not in written(steps(paper, 1))  # the slope was right
    heard = listen(baseline.printer.pdf(paper))
    assert [each.text for each in heard.all("H2")] == ["Your answers", "Problem 1"]
    assert heard.text.split("Problem 1")[0].count("You wrote 7") == 12
    assert heard.text.count("Handed in late") == 1
    assert f"{LATE} This applies to 2a, 2b." in heard.text
    assert heard.text.count("A remark.") == 2


def test_lateness_of_everything_names_no_question(baseline: Homework) -> None:
    assert baseline.feedback({}, late=tuple(baseline.solved.layout.labels.values())).notices == (LATE,)


def test_no_tag_tells_an_answer_that_is_withheld(baseline: Homework) -> None:
    labels = baseline.solved.layout.labels.values()
    answers = [part.solution.answer.strip("$") for problem in baseline.papers.key().problems for part in problem.parts]
    feedback = baseline.feedback(dict.fromkeys(labels, "wrong"), with_solutions=False)
    for paper, is_told in ((baseline.papers.sheet(), False), (feedback, False), (baseline.papers.key(), True)):
        heard = listen(baseline.printer.pdf(paper)).text
        assert {answer in heard for answer in answers} == {is_told}


def test_templates_that_know_only_the_older_values_still_show_everything(baseline: Homework) -> None:
    files = {
        "theme/question.html": b"<p>Q{{ asked.label | upper }} {{ prompt }}</p>",
        "theme/mark.html": b"<p>{{ verdict }} {{ typed }} {{ read_as }} {{ points }}</p>",
    }
    paper = baseline.feedback({"1a": "wrong"})
    heard = listen(Printer(Look("T", files=files)).pdf(replace(paper, problems=paper.problems[:1]))).text
    assert "Q1A The mean x bar of x wrong 7 0 of 1" in heard
    assert f"Q1A The mean x bar of x Answer {paper.problems[0].parts[0].solution.answer.strip('$')}" in heard
