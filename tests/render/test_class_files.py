import os
import subprocess
import sys

import pikepdf
import pytest

import grader
from tests.render.listening import listen, needs_verapdf, texts, verapdf_failures
from tests.support import ROOT, run, write_roster


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    (home / "spec.yaml").write_text("language: de\n" + (ROOT / "benchmark/homework.yaml").read_text("utf-8"), "utf-8")
    for students in (2, 3):  # the third joins late
        grader.build(home / "spec.yaml", home / "out", roster=write_roster(home, students))
    return home


def test_the_derivations_stand_once_and_each_student_takes_two_pages(home):
    pages = texts(home / "out/print/keys.pdf")
    assert len(pages) == 2 + 3 * 2
    assert ["normal equations" in page for page in pages] == [True] + [False] * 7
    assert all("Page 1 of 2" in page and "Answer" in page for page in pages[2::2])
    assert len(listen(home / "out/print/keys.pdf").all("H1")) == 4


def test_the_print_file_has_every_sheet_as_it_was_handed_out(home):
    handed_out = [page for path in (home / "out/sheets").glob("*.pdf") for page in texts(path)]
    assert sorted(filter(None, texts(home / "out/print/sheets.pdf"))) == sorted(handed_out)


@pytest.mark.parametrize("name", ["sheets", "keys", "answers"])
def test_a_print_file_that_was_deleted_comes_back_the_same(home, name):
    path = home / f"out/print/{name}.pdf"
    before = path.read_bytes()
    path.unlink()
    assert grader.build(home / "spec.yaml", home / "out").printed == 0
    assert path.read_bytes() == before


def test_every_file_has_the_specs_language(home):
    languages = set()
    for path in (home / "out").rglob("*.pdf"):
        with pikepdf.open(path) as pdf:
            languages.add(str(pdf.Root.Lang))
    assert languages == {"de"}


def test_a_language_must_be_a_code(home, tmp_path):
    (tmp_path / "spec.yaml").write_text((home / "spec.yaml").read_text("utf-8").replace(": de", ": German", 1), "utf-8")
    assert "write a code such as en, de or pt-BR" in run("check", tmp_path / "spec.yaml", status=1)


def test_printing_leaves_no_temporary_files_in_a_worker_or_out_of_one(tmp_path):
    script = """
import grader.workers
from grader.render.printer import Printer
from tests.render.papers import LOOK, with_text

def pages(_):
    global kept
    kept = Printer(LOOK)
    return len(kept.pdf(with_text()))

with grader.workers.Workers(count=2) as workers:
    assert all(workers.map("", pages, [1, 2], seconds_each=60)) and pages(0)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


@needs_verapdf
def test_all_that_a_build_writes_is_pdf_ua(home):
    assert verapdf_failures(sorted((home / "out").rglob("*.pdf"))) == []
