import pytest

from grader.exchange import limits
from grader.exchange.matching import Match
from grader.exchange.submissions import ReadOptions, Skipped, Submission, Unusable, read_submissions
from tests.exchange.samples import QUESTIONS, directory, read, zipped


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "My homework\nStudent ID: 007\n\n1a: 2.50\n1b = -1e3\n"),
        ("a.txt", "id = 007\r\n1(a) The intercept: 2.50\r\nQ1b)\r\n-1e3"),
        ("a.txt", "id\t1a\t1b\n007\t2.50\t-1e3\n"),
        ("a.csv", "id,007\n1a,2.50\n1b,-1e3\n"),
        ("a.yaml", "id: 007\nanswers:\n  line: {b0: 2.50, b1: -1e3}\n  2a: ~\n"),
        ("a.yml", "id:007\n1a:2.50\n1b:-1e3\n"),
        ("a.json", '{"student": {"id": "007"}, "1a": 2.50, "line.b1": -1e3, "2a": null}'),
        ("a.json", '{"id": "007", "answers": [{"question": "1a", "answer": 2.50}, {"1b": -1e3}],}'),
        ("a.html", "<title>2a: 9</title><p>id: 007</p><p><b>1a:</b>&nbsp;2.50<br>1b: -1e3</p>"),
    ],
)
def test_numbers_stay_as_typed(tmp_path, name, text):
    [item] = read(tmp_path, name, text)
    assert (item.identity.ids, item.answers) == (("007",), {"line.b0": "2.50", "line.b1": "-1e3"})


def test_an_exponent_in_online_text(tmp_path):
    assert read(tmp_path, "a.html", "<p>1a: 2×10<sup>3</sup></p>")[0].answers == {"line.b0": "2×10^3"}


def test_what_is_left_unread_goes_to_review(tmp_path):
    marked, rest = read(tmp_path, "a.txt", "9z: 4\n1a: one\n  two\nslope is 3\n")
    assert marked.answers == {"line.b0": "one\ntwo"}
    assert rest.reason.endswith("'9z: 4', 'slope is 3'")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.yaml", "1a: 1\n1a: 2\n", "two different answers"),
        ("a.yaml", "a: &a [*a]\n", "no answers"),
        (
            "a.yaml",
            "a: &a [1,1,1,1,1,1,1,1,1]\nb: &b [" + "*a," * 90 + "]\nc: [" + "*b," * 90 + "]",
            "entries",
        ),
        ("a.json", '{"1a": 1,\n"1b" 2', "line 2"),
        ("a.txt", "", "empty"),
        ("a.txt", "1a: 1\n" + "x" * 2**20, "limit"),
        ("a.jpg", b"\xff\xd8\xff", "a scan or a photo"),
        ("a.docx", zipped({"word/document.xml": "<w/>"}), ".docx files are not read"),
        ("a.zip", zipped({"a.txt": "1a: 1"})[:40], "damaged"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "damaged"),
    ],
    ids=range(10),
)
def test_bad_files(tmp_path, name, content, reason):
    [item] = read(tmp_path, name, content)
    assert isinstance(item, Unusable)
    assert reason in item.reason


def test_canvas_download(tmp_path):
    members = {
        "obriensiobhán_LATE_41051_9912345_hw_1_2.txt": "1a: 1",
        "smithalex_41064_text.html": "<p>1a: 1</p>",
        "smithalex_41013_9912346_work.zip": zipped({"müllerzoë_41022_1234_a.txt": "1a: 1"}),
        "__MACOSX/._x": "",
    }
    *items, clutter = read(tmp_path, "all.zip", zipped(members))
    assert [(directory().match(item.identity), item.late) for item in items] == [
        (Match("20481133"), True),
        (Match("20481209"), False),
        (Match("20481140"), False),
    ]
    assert len({item.digest for item in items}) == 3
    assert clutter == Skipped("all.zip/__MACOSX/._x", "a system file")


@pytest.mark.parametrize("ending", ["file/a.txt", "file_/a.txt", "file_a.txt", "onlinetext/onlinetext.html"])
def test_moodle_download(tmp_path, ending):
    [item] = read(tmp_path, "all.zip", zipped({f"Alex Smith_70313_assignsubmission_{ending}": "1a: 1"}))
    assert directory("moodle_offline_worksheet.csv").match(item.identity) == Match("20481209")


def test_a_folder_of_alike_files_named_for_their_students(tmp_path):
    for name in ("20481102.txt", "hw1_20481140.txt", ".DS_Store"):
        (tmp_path / name).write_text("1a: 1")
    clutter, one, two, missing = read_submissions([tmp_path, tmp_path / "gone"], QUESTIONS, ReadOptions())
    assert [directory().match(item.identity) for item in (one, two)] == [Match("20481102"), Match("20481140")]
    assert one.digest != two.digest
    assert (type(clutter), type(missing)) == (Skipped, Unusable)


def test_zip_limits(tmp_path, monkeypatch):
    nested = zipped({"a.txt": "1a: 1"})
    for _ in range(3):
        nested = zipped({"in.zip": nested})
    assert "over a limit" in read(tmp_path, "deep.zip", nested)[0].reason
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    items = read(tmp_path, "all.zip", zipped({"big.txt": " " * 2000, "../../out.txt": "1a: 1"}))
    assert [type(item) for item in items] == [Unusable, Submission]
    assert {path.name for path in tmp_path.iterdir()} == {"deep.zip", "all.zip"}
    monkeypatch.setattr(limits, "ZIP_FILES", 1)
    assert "over a limit" in read(tmp_path, "many.zip", zipped({"a": "", "b": ""}))[0].reason


def test_half_a_character_is_replaced(tmp_path):
    assert read(tmp_path, "a.json", r'{"1a": "1\ud800"}')[0].answers == {"line.b0": "1?"}
