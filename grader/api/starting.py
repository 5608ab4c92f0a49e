"""`init` and `demo`: something to start from."""

import io
import json
import random
from dataclasses import dataclass
from pathlib import Path

from grader.api.building import Built, build
from grader.api.grading import grade
from grader.api.opening import OpenAssignment, StrPath, open_assignment
from grader.documents.results import Grades
from grader.errors import GraderError
from grader.exchange.writing import csv_bytes
from grader.files import write_whole
from grader.formula.numbers import Number, fixed
from grader.formula.tree import Num
from grader.marking.ranges import Ranges
from grader.render.printer import require_pango
from grader.resources import TEMPLATES
from grader.scan.model import is_installed
from grader.spec.schema import json_schema
from grader.spec.variant import Variant
from grader.store.records import Printing
from grader.workers import Progress, no_progress

_STARTER = TEMPLATES / "starter"
_ON_PAPER = 2  # students
# All invented.
_GIVEN_NAMES = ("Amara", "Bao", "Céline", "Dmitri", "Elif", "Farid", "Greta", "Hana")
_FAMILY_NAMES = ("Okafor", "Nguyễn", "Álvarez")


def init(folder: StrPath) -> list[Path]:
    """Start a commented spec and a roster that build at once."""
    return _start(
        Path(folder),
        {
            "homework.yaml": (_STARTER / "homework.yaml").read_bytes(),
            "roster.csv": (_STARTER / "roster.csv").read_bytes(),
            "grader.schema.json": json.dumps(json_schema(), indent=1).encode(),
        },
    )


def _start(folder: Path, files: dict[str, bytes]) -> list[Path]:
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise GraderError(f"{folder / name} exists already. Choose another folder.")
    for name, content in files.items():
        write_whole(folder / name, content)
    return [folder / name for name in files]


@dataclass(frozen=True)
class Demo:
    built: Built
    grades: Grades


def demo(folder: StrPath = "grader-demo", *, pdf: bool = True, progress: Progress = no_progress) -> Demo:
    """Build a sample class of invented students, and grade made-up answers."""
    if pdf:
        require_pango()
    names = [f"{given} {family}" for family in _FAMILY_NAMES for given in _GIVEN_NAMES]
    rows = [[f"s{101 + i}", name, f"s{101 + i}@example.edu", "AB"[i % 2]] for i, name in enumerate(names)]
    files = {
        "homework.yaml": (_STARTER / "demo.yaml").read_bytes(),
        "roster.csv": csv_bytes(["student_id", "name", "email", "section"], rows),
    }
    spec, roster = _start(Path(folder), files)
    built = build(spec, folder, roster=roster, pdf=pdf, progress=progress)
    with open_assignment(folder) as assignment:
        layout, chance = assignment.layout, random.Random(1)
        answers = [
            [
                student,
                *(text for problem in layout.problems for text in _attempt(handout.variant(problem), chance)),
            ]
            for student, handout in list(assignment.handouts.items())[:-1]  # the last hands nothing in
        ]
        answers[3][1] = "4.1 or 4.2"
        header = ["student_id", *(question.name for question in layout.questions)]
        handed_in = {}
        if pdf and is_installed():
            answers, on_paper = answers[:-_ON_PAPER], answers[-_ON_PAPER:]
            handed_in["scans.pdf"] = _scans(assignment, on_paper, chance)
        handed_in["responses.csv"] = csv_bytes(header, answers)
        for name, content in handed_in.items():
            assignment.folder.write(name, content)
        assignment.store.commit()
    return Demo(built, grade(folder, [Path(folder, name) for name in handed_in], pdf=pdf, progress=progress))


def _scans(assignment: OpenAssignment, rows: list[list[str]], chance: random.Random) -> bytes:
    """A copier's PDF of these students' sheets, filled in with a made-up pen."""
    from PIL.Image import Resampling

    from grader.scan.images import page_images
    from grader.scan.pen import fill_in

    layout, pages = assignment.layout, []
    for student, *texts in rows:
        handout = assignment.handout(student)
        size, places = assignment.store.all(Printing, handout.code)[-1].sheet_map
        by_label = dict(zip((layout.labels[each.name] for each in layout.questions), texts, strict=True))
        printed = page_images(assignment.folder.read(handout.file("sheets")), len(places))
        for page, on_page in zip((each.convert("L") for each in printed), places, strict=True):
            fill_in(page, size[0], on_page, by_label, chance)
            pages.append(page.rotate(chance.uniform(-1, 1), Resampling.BILINEAR, fillcolor=255))
    undated = {"creationDate": None, "modDate": None}
    pages[0].save(pile := io.BytesIO(), "PDF", save_all=True, append_images=pages[1:], resolution=205, **undated)
    return pile.getvalue()


def _attempt(variant: Variant, chance: random.Random) -> list[str]:
    """A made-up student, who now and then slips, rounds too early or uses a wrong method, and works on from it."""
    texts, evaluation, care = [], variant.evaluation, chance.uniform(0.55, 1)
    for question in variant.problem.questions:
        value, decimals = evaluation.value(question.key), variant.decimals(question)
        methods = [each.value for each in Ranges(variant).wrong_methods(question)]
        fate = "right" if chance.random() < care else chance.choice(["slip", "method", "method", "coarse", "blank"])
        if fate in ("slip", "method"):
            value = (
                chance.choice(methods)
                if methods and fate == "method"
                else value * Number(chance.randint(103, 115), 100)
            )
            evaluation = evaluation.overriding({variant.working.origin(question.key): Num(value)})
        texts.append("" if fate == "blank" else fixed(value, max(decimals - (fate == "coarse"), 0)))
    return texts
