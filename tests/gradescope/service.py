"""Gradescope's side: its folders, and what it tells the autograder of each upload."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import grader
from grader.api.autograder.__main__ import run
from grader.exchange.gradescope.archive import NEEDED

DUE = datetime(2099, 1, 15, 12, tzinfo=UTC)
DEADLINE = {"due": "2099-01-15 12:00", "timezone": "UTC"}


class Service:
    """With `by_script`, the zip's own program runs, with only the packages that the zip asks for."""

    def __init__(self, out, root, by_script=False):
        self.out, self.root, self.by_script, self.previous = out, root, by_script, {}
        (root / "results").mkdir(parents=True)
        if by_script:
            _make_venv(root / "venv")
        self.configure()

    def configure(self):
        self.exported = grader.export(self.out, "gradescope", self.root / "autograder.zip")
        with zipfile.ZipFile(self.exported.path) as archive:
            for member in archive.infolist():
                if self.by_script or "/" not in member.filename:
                    os.chmod(archive.extract(member, self.root / "source"), member.external_attr >> 16)  # noqa: PTH101
        shutil.copy(self.root / "source" / "run_autograder", self.root)

    def upload(self, student, files, time=None, **changed):
        """`files` is a text, or contents by name. `student` is an id, or the metadata's `users`."""
        users = [{"email": f"{student}@example.edu", "id": 1, "name": "N"}] if isinstance(student, str) else student
        previous = self.previous.setdefault(json.dumps(users), [])
        time = time or DUE - timedelta(hours=24 - len(previous))
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, content in ({"answers.txt": files} if isinstance(files, str) else files).items():
            path = self.root / "submission" / name
            if isinstance(content, os.PathLike):
                path.symlink_to(content)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.metadata = {
            "created_at": time.isoformat(),
            "assignment": {"due_date": DUE.isoformat(), "late_due_date": None, "total_points": "4.0"},
            "users": users,
            "previous_submissions": [{**each, "results": None} for each in previous[:-1]] + previous[-1:],
        } | changed
        results = self.run_again()
        is_error = "score" not in results
        previous.append({"submission_time": time.isoformat(), "autograder_error": is_error, "results": results})
        return results

    def run_again(self):
        (self.root / "submission_metadata.json").write_text(json.dumps(self.metadata))
        if self.by_script:
            self.stdout = self.script("run_autograder")
        else:
            run(self.root)
        return json.loads((self.root / "results" / "results.json").read_bytes())

    def script(self, name, path=""):
        environment = {"PATH": f"{path or os.defpath}", "AUTOGRADER_ROOT": str(self.root)}
        return subprocess.check_output([self.root / name], cwd=self.root, env=environment, text=True)


def lines(answers):
    return "".join(f"{name}: {text}\n" for name, text in answers.items())


def visible(results):
    """All that a student could get at before publication."""
    assert {each["visibility"] for each in results["tests"]} == {"after_published"}
    assert (results["output_format"], results["stdout_visibility"]) == ("text", "hidden")
    return f"{results['output']}\n{json.dumps(results['extra_data'])}"


def points(results):
    return {each["name"]: each.get("score") for each in results["tests"] if "may rise" not in each["name"]}


def _make_venv(folder):
    """What setup.sh would install, as links to what is installed here."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    for name in set().union(*map(_with_dependencies, NEEDED)):
        installed = metadata.distribution(name)
        for top in {each.parts[0] for each in installed.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(installed.locate_file(top))


@cache
def _with_dependencies(name):
    asked = map(Requirement, metadata.requires(name) or ())
    needed = [each.name for each in asked if not each.marker or each.marker.evaluate({"extra": ""})]
    return {canonicalize_name(name)}.union(*map(_with_dependencies, needed))
