"""Sheets that are filled in by hand, and what copiers and phones make of them. The benchmark uses this too."""

import csv
import io
import random
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from grader.api.opening import open_assignment
from grader.scan import pen
from grader.store.records import Printing

HANDWRITING = Path(__file__).parents[3] / "shared" / "cases" / "handwriting" / "boxes.zip"
POINT = 8 * 25.4 / 72  # the cases have 8 pixels to the millimetre


class Sheet:
    """A student's sheet as it is printed now, a page an image."""

    def __init__(self, folder, student, seed=0):
        with open_assignment(folder, "read") as assignment:
            handout = assignment.handout(student)
            self.map = assignment.store.all(Printing, handout.code)[-1].sheet_map
        with closing(pypdfium2.PdfDocument(Path(folder, handout.file("sheets")))) as pdf:
            self.pages = [page.render(scale=POINT, grayscale=True).to_pil().convert("L") for page in pdf]
        self.chance = random.Random(f"{student} {seed}")

    def find(self, label):
        return next(
            (page, place)
            for page, places in zip(self.pages, self.map.pages, strict=True)
            for place in places
            if place.label == label
        )

    def write(self, label, text, across=0.0, down=0.0, shade=40):
        """It may be moved from the box, by millimetres."""
        page, place = self.find(label)
        area = [POINT * each + 8 * by for each, by in zip(place.box, (across, down) * 2, strict=True)]
        pen.write(page, area, text, self.chance, shade)
        return self

    def fill(self, texts):
        for label, text in texts.items():
            self.write(label, text)
        return self

    def tick(self, label, *options):
        page, place = self.find(label)
        for option in options:
            left, top, right, bottom = (POINT * each for each in place.ticks[option])
            pen.write(page, (left - 12, top - 12, right, bottom + 8), "✓", self.chance)
        return self

    def paste(self, label, case):
        """The writing of one of the handwriting cases, without its own frame and paper."""
        page, place = self.find(label)
        writing = np.array(case, np.float32)[13:-13, 13:-13]
        writing = np.clip(writing / cv2.dilate(cv2.blur(writing, (5, 5)), np.ones((25, 25))) * 1.07, 0, 1)
        left, top = round(POINT * place.box[0]) + 6, round(POINT * place.box[1]) + 8
        area = left, top, left + writing.shape[1], top + len(writing)
        page.paste(Image.fromarray((np.array(page.crop(area)) * writing).astype(np.uint8)), area)


def held_out_cases(*folders):
    """Image and text. The reader was tuned on the writers whose names have an even CRC, so these are the others."""
    with zipfile.ZipFile(HANDWRITING) as cases:
        for row in csv.DictReader(io.TextIOWrapper(cases.open("labels.csv"))):
            if row["file"].startswith(folders) and zlib.crc32(row["writer"].encode()) % 2:
                yield Image.open(io.BytesIO(cases.read(row["file"]))), row["text"]


def _grainy(pixels, chance, blur, noise):
    cv2.setRNGSeed(chance.randrange(2**30))
    grain = cv2.randn(np.empty(pixels.shape, np.float32), 0, noise)
    return np.clip(cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), blur) + grain, 0, 255).astype(np.uint8)


def scanned(page, chance, dpi=200, is_bilevel=False):
    """Askew, at times upside down, and at times printed at 94% on Letter."""
    is_shrunk = chance.random() < 0.3
    size = (round(8.5 * dpi), 11 * dpi) if is_shrunk else (round(8.27 * dpi), round(11.69 * dpi))
    angle = chance.uniform(-1.2, 1.2) + chance.choice([0, 0, 180])
    turn = cv2.getRotationMatrix2D((page.width / 2, page.height / 2), angle, dpi / 203.2 * (0.94 if is_shrunk else 1))
    turn[:, 2] += [
        (size[0] - page.width) / 2 + chance.uniform(-8, 8),
        (size[1] - page.height) / 2 + chance.uniform(-8, 8),
    ]
    pixels = cv2.warpAffine(np.array(page), turn, size, borderValue=255)
    pixels = _grainy(pixels * chance.uniform(0.9, 1), chance, 0.6 * dpi / 200, 4)
    return Image.fromarray(pixels > 170) if is_bilevel else Image.fromarray(pixels)


def photographed(page, chance, longest=2400):
    """On a dark desk: bent, in perspective, turned any of four ways, unevenly lit and with a shadow's edge."""
    height, width = page.height, page.width
    down, across = np.mgrid[:height, :width].astype(np.float32)
    bend = np.sin(across / width * np.pi) * np.sin(down / height * np.pi * chance.uniform(0.5, 1.5))
    paper = cv2.remap(
        np.array(page),
        across + bend * chance.uniform(-10, 10),
        down + bend * chance.uniform(-16, 16),
        cv2.INTER_LINEAR,
        borderValue=255,
    )
    size = longest * 3 // 4, longest
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = np.float32([[0.1 + 0.8 * each + chance.uniform(-0.07, 0.07) for each in corner] for corner in corners])
    view = cv2.getPerspectiveTransform(corners * np.float32((width, height)), seen * np.float32(size))
    paper = cv2.GaussianBlur(paper, (0, 0), 0.5 * height / longest)
    pixels = cv2.warpPerspective(paper, view, size, borderValue=chance.randint(40, 130))
    down, across = (np.mgrid[:60, :45] / 60).astype(np.float32)
    light = chance.uniform(0.75, 0.95) - chance.uniform(0, 0.2) * down - chance.uniform(0, 0.2) * across
    light *= np.where(down + chance.uniform(-1, 1) * across > chance.uniform(0.3, 1), chance.uniform(0.55, 0.9), 1)
    pixels = _grainy(pixels * cv2.resize(light, size), chance, chance.uniform(0.5, 0.9), 3.5)
    return Image.fromarray(np.rot90(pixels, chance.randrange(4)))


def saved(pages, path, **options):
    """As the path's ending says: several pages go into a PDF or a TIFF."""
    first, *rest = pages
    first.save(path, **({"save_all": True, "append_images": rest} if rest else {}), **options)
    return path
