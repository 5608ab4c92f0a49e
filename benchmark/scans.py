"""Measures reading paper: python3 tools/dev.py scans [STUDENTS] [PAGES]

First come the handwriting cases alone, then simulated scans and photos of STUDENTS sheets of each kind, and then the
time and memory for a pile of PAGES. The cases are read from ../shared/cases/handwriting/. It needs Linux.
"""

import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pikepdf

import grader
from grader.api.opening import open_assignment
from grader.people import Student
from grader.scan.frames import find_frame
from grader.scan.ink import without_shadows
from grader.scan.writing import read_box

HERE = Path(__file__).parent.resolve()
sys.path.insert(0, str(HERE.parent))
from tests.scan.simulated import HANDWRITING, Sheet, held_out_cases, photographed, saved, scanned  # noqa: E402

KINDS = {
    "Copier, grey, 200 dpi": scanned,
    "Copier, grey, 150 dpi": partial(scanned, dpi=150),
    "Copier, black and white, 300 dpi": partial(scanned, dpi=300, is_bilevel=True),
    "Photo, 8 megapixels": partial(photographed, longest=3264),
    "Photo, 2 megapixels": partial(photographed, longest=1600),
}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def rates(pairs):
    """From what was written and what was confidently read: how often a right answer, and one a digit off, is credited.

    The second is the chance that the reading is the key, over all keys that differ from the writing in one digit.
    """
    right = off = 0
    for written, read in pairs:
        written, read = written.replace(",", "."), (read or "").replace(",", ".")
        right += written == read
        changed = [a + b for a, b in zip(written, read, strict=False) if a != b]
        if len(written) == len(read) and len(changed) == 1 and changed[0].isdigit():
            off += 1 / (9 * sum(map(str.isdigit, written)))
    return len(pairs), f"{right / len(pairs):.1%}", f"{off / len(pairs):.2%}"


def cases_alone():
    row("Cases", "Boxes", "Credited if the key is the label", "Credited if one digit off")
    for folder in ("written", "composed", "comma", "struck", "overwritten"):
        pairs = []
        for image, text in held_out_cases(folder):
            dark = without_shadows(np.array(image))
            frame = find_frame(np.pad(dark, 60, constant_values=np.median(dark)), (67, 67, 429, 133))
            reading = read_box(frame.dark, "number") if frame else None
            pairs.append((text, reading.text if reading and not reading.doubt else None))
        row(folder, *rates(pairs))


def built(name, students):
    roster = [Student(f"s{number}", f"Student {number}") for number in range(students)]
    grader.build(HERE / "homework.yaml", name, roster=roster)
    return [each.id for each in roster]


def whole_sheets(students):
    """One box in twelve is left empty, and the others get a case each."""
    row(
        "Image",
        "Pages",
        "Placed",
        "Misplaced",
        "Empty taken as blank",
        "Writing taken as blank",
        "Boxes",
        "Right",
        "Off",
    )
    chance, cases = random.Random(1), list(held_out_cases("written", "composed"))
    for number, (kind, imaged) in enumerate(KINDS.items()):
        folder, pile, written = f"class-{number}", Path(f"pile-{number}"), {}
        pile.mkdir()
        owners = {}
        for student in built(folder, students):
            sheet = Sheet(folder, student)
            labels = [place.label for page in sheet.map.pages for place in page]
            for label in chance.sample(labels, len(labels) - 1):
                image, written[student, label] = chance.choice(cases)
                sheet.paste(label, image)
            for image in (imaged(page, chance) for page in sheet.pages):
                name = f"IMG-{chance.random():.9f}.{'tif' if image.mode == '1' else 'jpg'}"
                owners[f"{pile}/{name}"] = student
                saved([image], pile / name, **({"compression": "group4"} if image.mode == "1" else {"quality": 75}))
        results = grader.grade(folder, pile, pdf=False).students
        verdicts = {(each.student.id, mark.label): mark.verdict for each in results for mark in each.marks}
        with open_assignment(folder, "read") as assignment:
            pages = [each for each in assignment.received() if each.page and each.state == "counted"]
        pairs, blanks = [], Counter()
        for page in pages:
            for label, text in page.answers.items():
                is_written, is_sure = (page.student, label) in written, not page.unconfirmed[label]
                blanks[is_written, verdicts[page.student, label] == "blank"] += 1
                pairs += [(written[page.student, label], text if is_sure else None)] if is_written else []
        misplaced = sum(owners[each.source] != each.student for each in pages)
        empty = f"{blanks[False, True]} of {blanks[False, True] + blanks[False, False]}"
        row(kind, len(owners), len(pages), misplaced, empty, blanks[True, True], *rates(pairs))


def copiers_pile(count):
    """Returns its path. Without the cases, the writing is our own."""
    chance, cases = random.Random(2), list(held_out_cases("composed")) if HANDWRITING.is_file() else []
    with pikepdf.new() as pile:
        for student in built("class", -(-count // len(Sheet("class", built("class", 1)[0]).pages))):
            sheet = Sheet("class", student)
            for label in (place.label for page in sheet.map.pages for place in page if chance.random() > 1 / 12):
                sheet.paste(label, chance.choice(cases)[0]) if cases else sheet.write(label, f"{chance.random():.3f}")
            saved([scanned(page, chance) for page in sheet.pages], out := io.BytesIO(), format="PDF", resolution=200)
            pile.pages.extend(pikepdf.open(out).pages)
        pile.save("pile.pdf")
    return Path("pile.pdf")


def megabytes(pid):
    """Of a process and all below it."""
    try:
        children = [each for path in Path(f"/proc/{pid}/task").glob("*/children") for each in path.read_text().split()]
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    except OSError:
        return 0
    return own + sum(map(megabytes, children))


def speed(count):
    pile = copiers_pile(count)
    pdflatex = shutil.which("pdflatex") and float(subprocess.check_output(["bash", HERE / "time-pdflatex", "10"]))
    print(f"{count:,} pages, {pile.stat().st_size / 2**20:.0f} MB. pdflatex takes {pdflatex} s a student.")
    row("grade --no-pdf", "Seconds", "ms a page", "Against pdflatex", "MB, with workers")
    for what in ("First time", "Again"):
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [sys.executable, "-m", "grader", "grade", "class", pile, "--no-pdf"], stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.05)
        if process.returncode:
            sys.exit("grade failed")
        seconds = time.perf_counter() - started
        ratio = f"{seconds / count / pdflatex:.2f}" if pdflatex else ""
        row(what, f"{seconds:.1f}", f"{1000 * seconds / count:.0f}", ratio, f"{peak:.0f}")


if __name__ == "__main__":
    students, pages = [*map(int, sys.argv[1:]), *(30, 1000)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if students and HANDWRITING.is_file():
            cases_alone()
            whole_sheets(students)
        elif students:
            print(f"{HANDWRITING} is absent, so only speed is measured.")
        if pages:
            speed(pages)
