"""Data files with gaps and words."""

import pytest

import grader
from tests.support import run, write_roster, write_spec

GAPS = '"","x","y","z","note"\n"1",1,2,1,a\n"2",2,4,NA,b\n"3",9,NA,1,\n"4",3,5,1,a\n"5",8,,1,c\n"6",4,7,1,a\n'


def spec_with(folder, table, problem):
    (folder / "d.csv").write_text(table, "utf-8")
    return write_spec(folder, problem)


def solved(folder, table, problem):
    return grader.solve(spec_with(folder, table, problem)).as_dict()["problems"][0]


def test_rows_with_a_gap_in_a_used_column_are_left_out_with_a_note(tmp_path):
    problem = "{csv: d.csv, solve: {ols: y ~ x}, ask: [b1]}"
    assert solved(tmp_path, GAPS, problem)["answers"] == {"b1": "1.6"}
    spec, note = tmp_path / "spec.yaml", "2 of the 6 rows of d.csv are left out, for a gap in y (lines 4, 6)"
    assert note in " ".join(run("check", spec).split())
    built = run("build", spec, "--roster", write_roster(tmp_path, 1), "--out", tmp_path / "out", "--no-pdf")
    assert note in " ".join(built.split())


def test_a_gap_matters_only_in_a_column_that_is_used(tmp_path):
    assert solved(tmp_path, GAPS, "{csv: d.csv, ask: [{id: s, value: sum(x)}]}")["answers"] == {"s": "27"}
    printed = "{csv: d.csv, text: '{{ z }}', ask: [{id: s, value: sum(x)}]}"
    assert solved(tmp_path, GAPS, printed)["answers"] == {"s": "25"}


def test_a_column_of_words_is_a_text_column(tmp_path):
    found = solved(tmp_path, GAPS, {"csv": "d.csv", "ask": [{"id": "s", "value": 'sum(y[note == "a"])'}]})
    assert found["answers"] == {"s": "14"}
    assert found["data"]["note"] == ["a", "b", "a", "a"]


@pytest.mark.parametrize(
    "cells", [["1", "2o", "3"], ["1,5", "two", "x"], ["12 kg", "13 kg", "9 kg"], ["5%", "6%", "NA"]]
)
def test_numbers_with_a_slip_or_a_unit_are_labels_only_if_the_spec_says_so(tmp_path, cells):
    table = "x;y\n" + "".join(f"{cell};1\n" for cell in cells)
    ask = [{"id": "k", "value": "count(x)"}]
    assert "is not a number" in run("check", spec_with(tmp_path, table, {"csv": "d.csv", "ask": ask}), status=1)
    found = solved(tmp_path, table, {"csv": {"file": "d.csv", "labels": ["x"]}, "ask": ask})
    assert found["data"]["x"] == [cell for cell in cells if cell != "NA"]


def test_too_few_complete_rows_are_an_error(tmp_path):
    spec = spec_with(tmp_path, GAPS, "{csv: {file: d.csv, rows: 5}, solve: {ols: y ~ x}, ask: [b1]}")
    assert "only 4 rows of d.csv are complete in y" in run("check", spec, status=1)


def test_a_slip_is_named_when_only_the_text_uses_its_column(tmp_path):
    spec = spec_with(tmp_path, "x,y\n1,2\n2,4o\n", "{csv: d.csv, text: '{{ y }}', ask: [{id: s, value: sum(x)}]}")
    assert "line 3: '4o' under 'y' is not a number" in run("check", spec, status=1)


def test_labels_that_differ_only_in_capitals_get_a_note(tmp_path):
    problem = "{csv: d.csv, text: '{{ table(g, x) }}', ask: [{id: s, value: sum(x)}]}"
    assert "'low' and 'Low'" in run("check", spec_with(tmp_path, "g,x\nLow,1\nlow,2\nhigh,3\n", problem))
