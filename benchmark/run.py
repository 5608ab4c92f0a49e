"""Times every command and the library, as whole processes, against pdflatex in the same run.

    python3 tools/dev.py benchmark [SCALE]

SCALE multiplies the class sizes. It needs a POSIX system, and pdflatex for the ratios.
"""

import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grader.resources import PROBLEM_SETS

HERE = Path(__file__).parent.resolve()
HOMEWORK = HERE / "homework.yaml"
GRADER = [sys.executable, "-m", "grader"]
SCALE = float(sys.argv[1]) if len(sys.argv) > 1 else 1
GIVEN = ["Amara", "Bao", "Céline", "Dmitri", "Elif", "Farid", "Greta", "Hana", "Иван", "José Luis"]
FAMILY = ["Okafor", "Nguyễn", "Li", "van der Berg", "Álvarez Muñoz", "Smith", "Παππάς"]


def pdflatex_seconds():
    if not shutil.which("pdflatex"):
        return None
    return float(subprocess.check_output(["bash", HERE / "time-pdflatex", "20"]))


def timed(what, command, students=0, must=None):
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"failed: {command}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    each = f"{1000 * seconds / students:.1f}" if students else ""
    ratio = f"{seconds / students / BASELINE:.3f}" if students and BASELINE else ""
    target = f"{must} {'met' if float(ratio) <= must else 'MISSED'}" if must and ratio else ""
    print(
        f"| {what} | {students or ''} | {seconds:.2f} | {each} | {ratio} | {target} | {megabytes:.0f} |",
        flush=True,
    )


def roster(size):
    rows = [[f"{20270000 + n}", f"{GIVEN[n % 10]} {FAMILY[n % 7]}", f"u{n}@example.edu", n % 4] for n in range(size)]
    return write(f"roster-{size}.csv", [["student_id", "name", "email", "section"], *rows])


def answers(folder, wrong=0.25):
    """A share of the numbers are wrong, and near enough that every kinder verdict has to be tried."""
    chance, rows = random.Random(1), {}
    with Path(folder, "keys/answers.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            text = row["answer"]
            if chance.random() < wrong and text.lstrip("-").replace(".", "").isdigit():
                text = f"{float(text) * (1 + chance.choice([-1, 1]) * chance.uniform(0.03, 0.2)):.4f}"
            rows.setdefault(row["student_id"], {})[row["question"]] = text
    header = ["student_id", *next(iter(rows.values()))]
    return write(f"{folder}.csv", [header, *([student, *each.values()] for student, each in rows.items())])


def write(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return name


def build_and_grade(name, spec, size, pdf, musts=(None, None), wrong=0.25):
    folder, options = f"{name}-{size}-{pdf}", [] if pdf else ["--no-pdf"]
    build = [*GRADER, "build", spec, "--roster", roster(size), "--out", folder, *options]
    timed(f"{name}: `{' '.join(['build', *options])}`", build, size, musts[0])
    grade = [*GRADER, "grade", folder, answers(folder, wrong), *options]
    timed(f"{name}: `{' '.join(['grade', *options])}`", grade, size, musts[1])
    return folder


def library(what, call, students):
    timed(f"library: `{what}`", [sys.executable, "-c", f"import grader; grader.{call}"], students)


def main():
    small, medium, large = int(100 * SCALE), int(300 * SCALE), int(2000 * SCALE)
    print("| Work | Students | Seconds | ms a student | × pdflatex | Must reach | Peak MB |")
    print("| --- | ---: | ---: | ---: | ---: | --- | ---: |")
    printed = build_and_grade("baseline", HOMEWORK, medium, True, (0.12, 0.30))
    marked = build_and_grade("baseline", HOMEWORK, large, False, (0.02, 0.01))
    build_and_grade("field", HERE / "field.yaml", small, False, (0.25, 0.15), wrong=0.5)
    timed(
        "one student joins: `build`",
        [*GRADER, "build", HOMEWORK, "--roster", roster(medium + 1), "--out", printed],
    )
    # These are measured against pdflatex's time for one student, however large the class.
    timed(f"among {large}, one `override`", [*GRADER, "override", marked, "20270001", "1a", "0.5"], 1, 8)
    late = write("late.csv", [["student_id", "1a", "1b"], ["20270002", "1.5", "2.5"]])
    timed(f"among {large}, one late submission", [*GRADER, "grade", marked, late, "--no-pdf"], 1, 8)
    timed(f"among {medium} with feedback, one `override`", [*GRADER, "override", printed, "20270001", "1a", "0.5"], 1)
    if SCALE > 1:
        return
    build_and_grade("baseline", HOMEWORK, 20, True, (0.5, None))
    library("build", f"build({str(HOMEWORK)!r}, 'api', roster={roster(large)!r}, pdf=False)", large)
    library("grade", f"grade('api', [{answers('api')!r}], pdf=False)", large)
    timed("importing Typer", [sys.executable, "-c", "import typer"])
    for words in (
        ["--help"],
        ["init", "new"],
        ["list"],
        ["solve", HOMEWORK],
        ["check", HOMEWORK],
        ["preview", "new/homework.yaml"],
        ["demo"],
        ["send", printed],
        ["regrade", marked, HOMEWORK, "--no-pdf"],
        ["log", marked],
        ["undo", marked],
    ):
        timed(f"`{words[0]}`", [*GRADER, *words])
    for to in ("moodle", "xlsx", "moodle-xml", "canvas-qti"):
        timed(f"`export --to {to}`", [*GRADER, "export", marked, "--to", to, "--out", f"{to}.out"])
    for spec in sorted(PROBLEM_SETS.glob("[0-9]*.yaml")):
        build = [*GRADER, "build", spec, "--roster", roster(small), "--out"]
        timed(f"{spec.stem}: `build --no-pdf`", [*build, f"{spec.stem}-bare", "--no-pdf"], small, 0.25)
        timed(f"{spec.stem}: `build`", [*build, spec.stem], small, 0.4)


if __name__ == "__main__":
    BASELINE = pdflatex_seconds()
    print(f"pdflatex: {BASELINE or 'not found, so no ratios'} s a student; {os.cpu_count()} cores\n")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
