"""The zip, and its two scripts in Gradescope's folders."""

import io
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pikepdf
import pytest

import grader
from grader.api.opening import open_assignment
from grader.store.records import Draft, Link, StaffLink
from tests.gradescope.service import DUE, Service, lines, points, visible
from tests.support import BASELINE, ROOT, key_answers, run, write_answers, write_roster

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The scripts need Bash.")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    grader.build(BASELINE, folder / "out", roster=write_roster(folder, 2))
    grader.grade(folder / "out", [write_answers(folder / "a.csv", {"s2": {"1a": "987.654321"}})], pdf=False)
    with open_assignment(folder / "out") as assignment:
        for record in (
            Link("s1", "own-token"),
            StaffLink("Ann", "staff-token"),
            Draft("s1", "", {"1a": "an unsent draft"}, {}, DUE),
        ):
            assignment.store.put([record])
        assignment.store.commit()
    return Service(folder / "out", folder / "autograder", by_script=True)


def filled(out, student):
    with pikepdf.open(out / "sheets" / f"{student}.pdf") as sheet:
        for field, text in zip(sheet.Root.AcroForm.Fields, key_answers(out)[student].values(), strict=True):
            field.V = text
        sheet.save(content := io.BytesIO())
    return content.getvalue()


def test_the_zip_holds_what_marking_needs_and_no_more(service, tmp_path):
    output = " ".join(run("export", service.out, "--to", "gradescope", "--out", tmp_path / "a.zip").split())
    assert "key can be worked out from this zip" in output
    assert "set the autograder's points to 12." in output
    assert "does not have the work recorded here for: Student Number2 (s2)" in output
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert b"\r" not in archive.read("setup.sh") + archive.read("run_autograder")
        assert "lib/grader/templates/style.css" in archive.namelist()
        assert not [name for name in archive.namelist() if "__pycache__" in name]
        assert b"grader" not in archive.read("requirements.txt")
        frozen = archive.read("frozen.db")
    with open_assignment(service.out, "read") as assignment:
        seed = assignment.store.fact("seed")
    private = ["own-token", "staff-token", "an unsent draft", "987.654321", "Student Number", seed, str(service.out)]
    assert [each for each in private if each.encode() in frozen] == []
    assert b"s1@example.edu" in frozen


def test_a_filled_in_sheet_counts_for_its_owner_alone(service):
    sheet = {"sheet.pdf": filled(service.out, "s1")}
    results = service.upload("s1", sheet)
    assert results["score"] == 12
    assert visible(results).count("Correct.") == 12
    assert results["output"].startswith("1a: ")
    assert "NEEDS A PERSON" not in service.stdout
    results = service.upload("s2", sheet)
    assert points(results) == {"Not marked yet": None}
    assert "sheet.pdf was not read: it is not your sheet" in visible(results)
    assert [each for each in ["s1", *key_answers(service.out)["s1"].values()] if each in str(results)] == []
    assert "NEEDS A PERSON: sheet.pdf was left out" in service.stdout


def test_a_test_run_with_files_of_every_kind(service):
    key = list(key_answers(service.out)["s2"].values())
    files = {
        "a.csv": f"Timestamp,student_id,1a\n3 March 2099 10:00,s2,{key[0]}\n",
        "b.txt": f"name: Zoë\n1b: {key[1]}\n".encode("cp1252"),
        "c.xlsx": grader.export(service.out, "xlsx", service.root / "any.xlsx").path.read_bytes()[:900],
        "d.png": b"\x89PNG\r\n\x1a\n",
        "e.pdf": (service.out / "sheets" / "s2.pdf").read_bytes(),
    }
    results = service.upload([], files)
    assert results["score"] == 2
    assert "A test run, as the student s2." in results["output"]
    assert "e.pdf: every answer box is empty.\n" in results["output"]


def test_setup_installs_the_pinned_packages_and_tries_marking(service, tmp_path):
    """pip and uv are stand-ins, so that nothing is downloaded."""
    log = tmp_path / "calls"
    for stub in (tmp_path / "python3", service.root / "uv" / "bin" / "uv"):
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\n')
        stub.chmod(0o755)
    assert service.script("source/setup.sh", f"{tmp_path}:{os.defpath}") == "The autograder is ready.\n"
    *_, venv, install = log.read_text().splitlines()
    assert f"--python {(service.root / 'source' / 'python-version').read_text().strip()} " in venv
    assert install.endswith(f"-r {service.root}/source/requirements.txt")


def test_own_distributions_need_no_more_packages(tmp_path):
    out = tmp_path / "out"
    grader.build(ROOT / "problem_sets" / "07-own-densities.yaml", out, roster=write_roster(tmp_path, 1), pdf=False)
    key = {name: text for name, text in key_answers(out)["s1"].items() if text}
    results = Service(out, tmp_path / "autograder", by_script=True).upload("s1", lines(key))
    assert visible(results).count("Correct.") == len(key)


def test_a_fault_gives_results_without_a_score(service, tmp_path):
    broken = Service(service.out, tmp_path / "autograder", by_script=True)
    first = broken.upload("s1", "1a: 1")
    with closing(sqlite3.connect(broken.root / "source" / "frozen.db")) as connection:
        connection.execute("DROP TABLE variants")
    results = broken.upload("s1", "1a: 2")
    assert "Traceback" in broken.stdout
    assert results["extra_data"]["grader"]["uploads"] == first["extra_data"]["grader"]["uploads"]
    shutil.rmtree(broken.root / "venv")
    shutil.rmtree(broken.root / "results")
    for each in (results, broken.upload("s1", "1a: 3")):
        assert each.keys().isdisjoint({"score", "tests"})
        assert "it is not a zero" in each["output"]
