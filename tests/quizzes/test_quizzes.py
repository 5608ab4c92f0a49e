"""Each export, read back as the other system would, against our own checker."""

import io
import re
from collections import Counter
from fractions import Fraction

import pytest
from PIL import Image

import grader
from grader.api.opening import open_assignment
from grader.formula.numbers import Number, fixed
from grader.marking.precision import Demands
from grader.marking.ranges import Ranges
from grader.marking.verdicts import Marker
from grader.phrases import Phrases
from grader.spec.variant import Variant
from tests.quizzes.readers import read_canvas, read_moodle, shown
from tests.support import load_text, run, spec_text, write_roster, write_spec

FORMATS = ["moodle-xml", "canvas-qti"]
LINE = """
text: 'x: {{ x }}. y: {{ y }}.'
data: {x: 'sort(sample(1, 20, 6))', y: 'round(40 - 2 * x + normal(0, 4, 6))'}
solve: {ols: y ~ x}
ask:
  - b1
  - b0
  - r2
  - {id: near, value: b1 / 7, tolerance: 2%, decimals: 2}
  - id: own
    value: b0 / 3
    also_accept: [b0 / 30]
    mistakes:
      - {value: b0 * 3, message: Multiplied., credit: 0.25}
      - {value: b0 + 3, message: Added., credit: 1}
  - {id: sign, choices: {Steep: b1 < -2, Gentle: else}}
"""
DRAWN = "{text: 'a is {{ a }}.', data: {a: 'integer(1, 8)'}, ask: [{id: b, value: a / 7}]}"
AWKWARD = r"a} b~c #d ]]> <i> & {1:NM:=2} 5% \ e&#f"


def exported(folder, to, *problems, variants=3, **keys):
    """The questions as read back, and the notes."""
    grader.build(write_spec(folder, *problems, **keys), folder / "out", roster=write_roster(folder), pdf=False)
    notes = grader.export(folder / "out", to, folder / "quiz", variants=variants).notes
    return read_moodle(folder / "quiz") if to == "moodle-xml" else read_canvas(folder / "quiz")[0], notes


def boxes_by_variant(questions):
    """A checker for the data that a student would read on the screen, with the boxes of that variant."""
    (problem,) = load_text(spec_text(LINE)).problems
    boxes = {}
    for question in questions:
        boxes.setdefault(re.match(r"x: (.*?)\. y: (.*?)\.", shown(question.text)).groups(), []).extend(question.boxes)
    assert len(boxes) == 3
    for columns, own in boxes.items():
        data = {name: tuple(map(Number, text.split(", "))) for name, text in zip("xy", columns, strict=True)}
        ranges = Ranges(Variant(problem, data))
        marker = Marker(Variant(problem, data, carry=Demands(ranges).carry()), Phrases())
        for question, box in zip(problem.questions, own, strict=True):
            yield marker, question, box


def probes(marker, question, box):
    """Numbers just inside and outside every end that either side knows, and shorter roundings."""
    ranges = marker.ranges
    decimals = ranges.variant.decimals(question)
    wrong = [ranges.wrong(question, method, ranges.precision) for method in ranges.wrong_methods(question)]
    targets = [*ranges.accepted(question), *(target for each in wrong for target in each)]
    ends = [end for target in targets for end in (target.low, target.high)]
    ends += [Number(end) for low, high, *_ in box.rules if low != high for end in (low, high)]
    step = Number(1, 10 ** (decimals + 4))
    texts = {fixed(end + shift * step, decimals + 4) for end in ends for shift in (-1, 0, 1)}
    return texts | {fixed(target.centre, places) for target in targets for places in range(decimals + 1)}


def judged_by_value(marker, question, text):
    """A quiz cannot tell 1 from 1.0 or 1.000, so the spelling that earns most stands for them all."""
    shorter = [fixed(Number(text), places) for places in range(marker.ranges.variant.decimals(question))]
    spellings = [text, *(each for each in shorter if Number(each) == Number(text))]
    judged = [marker.mark({question.id: each})[question.id] for each in spellings]
    return max(judged, key=lambda each: each.rank)


@pytest.mark.parametrize("to", FORMATS)
def test_the_same_answers_earn_the_same_as_from_our_checker(tmp_path, to):
    seen = Counter()
    for marker, question, box in boxes_by_variant(exported(tmp_path, to, LINE)[0]):
        if question.kind == "choice":
            credits = {text: marker.mark({"sign": text})["sign"].credit for text in question.choices}
            assert box.options == credits
            continue
        for text in probes(marker, question, box):
            ours, (credit, feedback) = judged_by_value(marker, question, text), box.mark(text)
            seen[ours.verdict] += 1
            if to == "canvas-qti":
                assert credit == (ours.verdict == "correct"), (question.id, text)
            else:
                assert credit == ours.credit, (question.id, text)
                assert feedback == ("" if ours.verdict == "wrong" else ours.note), (question.id, text)
    assert min(seen[verdict] for verdict in ("correct", "imprecise", "mistake", "wrong")) >= 10


@pytest.mark.parametrize("to", FORMATS)
def test_pools_are_fresh_distinct_and_repeatable(tmp_path, to):
    questions, notes = exported(tmp_path, to, DRAWN, variants=30)
    with open_assignment(tmp_path / "out") as assignment:
        (problem,) = assignment.layout.problems
        issued = [int(each.variant(problem).data["a"]) for each in assignment.handouts.values()]
    asked = [int(re.search(r"a is (\d)", each.text)[1]) for each in questions]
    assert sorted(asked + issued) == [1, 2, 3, 4, 5, 6, 7, 8]
    assert len({each.ident for each in questions}) == 5
    assert "Problem 'p' has too few variants that no student holds, so its pool holds 5." in notes
    assert "with 5 variants" in run("export", tmp_path / "out", "--to", to, "--out", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "quiz").read_bytes()


@pytest.mark.parametrize("to", FORMATS)
def test_awkward_text_survives(tmp_path, to):
    text = r"It costs $5 or $10, as $a<b$ and $\bar{x}$. a} b~c #d ]]> <i> & {1:NM:=2} {#1}" + "\a"
    choices = {AWKWARD: "a > 1", "=no": "a < 0", "%50% R&": "else"}
    mistakes = [{"value": "a + 1", "message": "a} b~c #d ]]> <i> & $5"}]
    asked = [{"id": "c", "choices": choices}, {"id": "n", "value": "a", "mistakes": mistakes}]
    questions, _ = exported(tmp_path, to, {"text": text, "data": {"a": 2}, "ask": asked}, title="A/B <1>")
    choice, number = (box for each in questions for box in each.boxes)
    assert shown(questions[0].text).startswith(
        r"It costs $5 or $10, as \(a<b\) and \(\bar{x}\). a} b~c #d ]]> <i> & {1:NM:=2} {#1} 1a"
    )
    assert choice.options == {AWKWARD: 1, "=no": 0, "%50% R&": 0}
    if to == "moodle-xml":
        assert number.mark("3") == (0, "a} b~c #d ]]> <i> & $5")
        assert questions[0].group == "$course$/top/A//B <1>/1 p"


@pytest.mark.parametrize("to", FORMATS)
def test_plots_images_and_long_data_travel_as_files(tmp_path, to):
    Image.new("L", (4, 3)).save(tmp_path / "my map.png")
    problem = """
    text: "![A map](<my map.png>)\\n\\n{{ table(x) }}\\n\\n{{ histogram(x) }}"
    data: {x: 'integer(1, 99, 300)'}
    ask: [{id: total, value: sum(x), unit: kg, decimals: 0}]
    """
    (question,), _ = exported(tmp_path, to, problem, variants=1)
    image, data, plot = question.files.values()
    assert image == (tmp_path / "my map.png").read_bytes()
    heading, *values = data.decode().split()
    assert (heading, len(values)) == ("x", 300)
    assert question.boxes[0].mark(sum(map(int, values)))[0] == 1
    picture = Image.open(io.BytesIO(plot))
    assert (picture.format, picture.getextrema()) == ("PNG", (0, 255))
    assert "(kg, whole number)" in question.text
    assert ("?forcedownload=1" in question.text) == (to == "moodle-xml")


def test_moodle_scales_weights_and_names_what_is_left_out(tmp_path):
    problem = """
    data: {x: [1, 2, 6]}
    solve: {mle: x ~ poisson}
    ask:
      - {id: xbar, points: 0.5}
      - {id: estimator, type: formula, value: rate_hat}
      - {id: rate_hat, points: 1.25, credit: {wrong: 0.1}}
      - {id: why, type: manual, prompt: 'Why?'}
    """
    (instructions, question), notes = exported(tmp_path, "moodle-xml", problem, instructions="Work *alone*.")
    assert instructions.text == "<p>Work <em>alone</em>.</p>\n"
    assert [box.points for box in question.boxes] == [2, 5]
    assert question.boxes[1].mark("9")[0] == Fraction("0.1")
    assert r"\frac{9}{3} = 3" in question.solution
    assert notes == [
        "Left out, since a quiz cannot mark formulas: 1b.",
        "Left out, since they are marked by hand: 1d.",
        "A quiz gives no follow-through marks: each answer is compared with the key alone.",
        "Problem 'p' has fixed data, so the quiz shows the solution to every sheet.",
        "In the quiz, add one random question from each category, and set its mark: 1.75 for '1 p'.",
        "Moodle's weights are whole numbers, so points are multiplied by 4 in '1 p'.",
    ]


def test_a_canvas_question_stands_alone(tmp_path):
    problem = """
    text: The data are {{ x }}.
    data: {x: [1, 2, 6], k: 17}
    define: {m: mean(x)}
    ask:
      - {id: shifted, value: m + k, prompt: 'Add {{ k }} to the mean.', points: 1.5}
      - {id: tiny, value: shifted / 700000, prompt: Divide that by 700000.}
    """
    (_, second), notes = exported(tmp_path, "canvas-qti", problem, instructions="Work alone.")
    assert re.fullmatch(r"The data are 1, 2, 6\. .* Add 17 .* 1b Divide that .*\(7 decimals\)", shown(second.text))
    assert "3 + 17" in second.solution
    ((low, high, *_),) = second.boxes[0].rules
    assert low <= 0 < Fraction(20, 700000) < high == low + Fraction("0.0001")
    assert any("ranges are wider than ours in 1b." in note for note in notes)
    settings = read_canvas(tmp_path / "quiz")[1]
    assert (settings["points_possible"], shown(settings["description"])) == ("2.5", "Work alone.")


def test_a_decimal_comma_is_shown_but_never_parsed(tmp_path):
    problem = "{text: 'a is {{ a }}.', data: {a: 2.5}, ask: [{id: b, value: a / 2}]}"
    (question,), _ = exported(tmp_path, "moodle-xml", problem, decimal_mark=",")
    assert "a is 2,5." in question.text
    assert [question.boxes[0].mark(text)[0] for text in ("1.25", "1.3", "1.26")] == [1, 0.5, 0]


def test_a_quiz_without_questions_is_refused(tmp_path):
    with pytest.raises(grader.GraderError, match=r"Nothing is left.*\n.*marked by hand: 1a"):
        exported(tmp_path, "moodle-xml", "{data: {a: 1}, ask: [{id: why, type: manual, prompt: 'Why?'}]}")
    assert not (tmp_path / "quiz").exists()
