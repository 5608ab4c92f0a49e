"""Commands for writing a spec."""

import json
import time
from pathlib import Path
from typing import Annotated

import typer

import grader
from grader.cli.console import NoPdf, SpecFile, counted, progress_bars, say
from grader.commands import command
from grader.errors import GraderError

Student = Annotated[str | None, typer.Option(metavar="ID", help="Whose variant.")]


def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("grader-demo"), no_pdf: NoPdf = False) -> None:
    """Build a sample class and grade sample answers."""
    with progress_bars() as progress:
        shown = grader.demo(folder, pdf=not no_pdf, progress=progress)
    first = shown.grades.students[0].student.id
    say(f"Built and graded a class of {shown.built.students} invented students. Open these:")
    files = {
        "homework.yaml": "the spec that it all comes from",
        f"sheets/{first}.pdf": "a student's sheet",
        f"keys/{first}.pdf": "its worked key",
        "responses.csv": "what the class handed in",
        "scans.pdf": "two sheets that came back on paper",
        f"results/feedback/{first}.pdf": "what that student gets back",
        "results/grades.csv": "the grades",
        "results/report.html": "the class at a glance",
    }
    for name, what in files.items():
        if (folder / name).exists():
            say(f"  {folder / name!s:<{len(str(folder)) + 28}} {what}")
    links = command("export", folder, "--to", "links", "--out", "links.csv", "--address", "http://localhost:8000")
    say("To try it in a browser:")
    say(f"  {links.strip('`')}\n      lists each student's link to their own page")
    say(f"  {command('serve', folder).strip('`')}\n      serves those pages, and prints the link to the marking desk")
    say("Then start your own with: grader init my-homework")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder for the new files.")]) -> None:
    """Start a commented spec and a roster."""
    spec, roster, _ = grader.init(folder)
    say(f"Wrote {spec} and {roster}. Edit them, then:")
    for step in (command("preview", spec), command("build", spec, "--roster", roster, "--out", folder / "hw1")):
        say(f"  {step.strip('`')}")


def list_(
    word: Annotated[str, typer.Argument(help="Explain the solvers that have this word, such as ols or gamma.")] = "",
) -> None:
    """Show the shipped problems, and the solvers with their quantities and mistakes."""
    problems = [each for each in grader.problems() if word in f"{each.id} {each.title.lower()}"]
    solvers = grader.solver_summaries(word)
    if not (problems or solvers):
        raise GraderError(f"No problem or solver has '{word}'. `grader list` shows them all.")
    for problem_set in dict.fromkeys(each.problem_set for each in problems):
        members = [each for each in problems if each.problem_set == problem_set]
        say(f"{problem_set} ({members[0].path})")
        for problem in members:
            say(f"  {problem.id:<26} {problem.title}")
    for solver in solvers:
        say(f"\nsolve: {{{solver.solve}}}")
        if not word:
            say(f"  quantities: {' '.join(solver.quantities)}\n  mistakes: {'; '.join(solver.mistakes)}")
            continue
        for name, label in solver.quantities.items():
            say(f"  {name:<14} {label}")
        for name, message in solver.mistakes.items():
            say(f"  mistake, {name}: {message}")
    if not word:
        say("\nTake a problem with `use: ID`. `grader list ols` or `grader list gamma` explains a solver's names.")


def check(spec: SpecFile, seeds: Annotated[int, typer.Option(help="How many variants to try.")] = 100) -> None:
    """Validate a spec and try it on many seeds."""
    with progress_bars() as progress:
        checks = grader.check(spec, seeds, progress=progress)
    for problem in checks:
        repeats = counted(problem.duplicates, "duplicate")
        say(f"{problem.id}: {counted(problem.seeds, 'seed')}, redraw rate {problem.redraw_rate:.0%}, {repeats}")
        if carries := problem.carries:
            digits = " to ".join(map(str, sorted({carries[0], carries[-1]})))
            say(
                f"  {len(carries) / problem.seeds:.0%} of the sheets tell students to keep {digits} significant digits."
            )
        width = max(len(question.name) for question in problem.questions)
        for question in problem.questions:
            say(f"  {question.label:<4}{question.name:<{width}}  {question.spread}  ({question.distinct} different)")
    warnings = [warning for problem in checks for warning in problem.warnings]
    for warning in warnings:
        say(f"Warning: {warning}")
    say(f"{spec} can be built" + (f", with {counted(len(warnings), 'warning')}." if warnings else "."))


def preview(
    spec: SpecFile,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, beside the spec.")] = None,
    student: Student = None,
    watch: Annotated[bool, typer.Option("--watch", help="Do it again on each save, until Ctrl-C.")] = False,
) -> None:
    """Write one sheet and its key, to look at."""
    seen = None
    while True:
        if (saved := _saved_times(spec) if watch else {}) != seen:
            seen = saved
            try:
                say("Wrote " + " and ".join(map(str, grader.preview(spec, out, student))))
            except (GraderError, OSError) as error:
                if not watch:
                    raise
                say(str(error), err=True)
        if not watch:
            return
        time.sleep(0.3)


def _saved_times(spec: Path) -> dict[Path, int]:
    times = {}
    for path in (*spec.parent.glob("*"), *spec.parent.glob("*/*")):
        try:
            if (
                path.suffix.lower() in (".yaml", ".yml", ".csv", ".css", ".html", ".png", ".jpg", ".svg")
                or path == spec
            ):
                times[path] = path.stat().st_mtime_ns
        except FileNotFoundError:
            continue  # editors save by replacing the file
    return times


def solve(
    source: Annotated[Path, typer.Argument(metavar="SPEC|DIR", help="A spec, or an assignment folder.")],
    student: Student = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print data, answers and steps as JSON.")] = False,
) -> None:
    """Show one variant with its working."""
    solved = grader.solve(source, student)
    say(json.dumps(solved.as_dict(), indent=1) if as_json else solved.as_text())


def phrases(spec: SpecFile) -> None:
    """Print every fixed phrase of a spec, to translate."""
    import yaml

    say("# Fill in the replacements, keep the {blanks} and `formulas`, and name this file under `phrases` in the spec.")
    say(yaml.safe_dump(grader.phrases_of(spec), allow_unicode=True, sort_keys=False, width=1000))


def schema() -> None:
    """Print the JSON Schema of specs, for an editor."""
    say(json.dumps(grader.json_schema(), indent=1))
