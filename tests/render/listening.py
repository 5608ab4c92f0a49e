"""A PDF as a screen reader gets it, through its tags alone; as it is copied; and as veraPDF judges it."""

import io
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pikepdf
import pypdfium2
import pytest

needs_verapdf = pytest.mark.skipif(
    not shutil.which("verapdf"), reason="veraPDF is not on the PATH. .ci/run installs it from conda-forge."
)


def texts(pdf: bytes | Path) -> list[str]:
    """Each page's text as it is copied."""
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def verapdf_failures(paths: list[Path]) -> list[str]:
    command = ["verapdf", "--flavour", "ua1", "--format", "text", "--verbose", *map(str, paths)]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert sum(line.startswith(("PASS", "FAIL")) for line in lines) == len(paths), lines
    return [line for line in lines if line.strip() and not line.startswith("PASS")]


@dataclass
class Element:
    role: str
    description: str = ""
    scope: str = ""
    kids: list["Element | str"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self._spoken().split())

    def _spoken(self) -> str:
        inner = self.description or "".join(kid if isinstance(kid, str) else kid._spoken() for kid in self.kids)
        return inner if self.role in ("Formula", "Link") else f" {inner} "

    def all(self, *roles: str) -> list["Element"]:
        found = [self] if self.role in roles else []
        return found + [each for kid in self.kids if isinstance(kid, Element) for each in kid.all(*roles)]


def listen(source: bytes | Path) -> Element:
    with pikepdf.open(io.BytesIO(source) if isinstance(source, bytes) else source) as pdf:
        texts = {page.obj.objgen: _marked_texts(page) for page in pdf.pages}
        return _element(pdf.Root.StructTreeRoot.K, texts)


def _element(tag: pikepdf.Object, texts: dict) -> Element:
    element = Element(str(tag.S)[1:], str(tag.get("/Alt", "")), str(tag.A.Scope)[1:] if "/A" in tag else "")
    for kid in tag.K if isinstance(tag.K, pikepdf.Array) else [tag.K]:
        if isinstance(kid, int):
            element.kids.append(texts[tag.Pg.objgen][kid])
        elif "/MCID" in kid:
            element.kids.append(texts[kid.Pg.objgen][kid.MCID])
        elif "/Obj" in kid:
            element.kids.append(str(kid.Obj.get("/TU", "")))
        else:
            element.kids.append(_element(kid, texts))
    return element


def _marked_texts(page: pikepdf.Page) -> dict[int, str]:
    maps = {name: _text_map(font) for name, font in page.Resources.get("/Font", {}).items()}
    texts: dict[int, str] = {}
    current, font = None, {}
    for operands, operator in pikepdf.parse_content_stream(page, "BDC EMC Tf TJ"):
        if str(operator) == "BDC":
            current = int(operands[1].MCID)
            texts[current] = ""
        elif str(operator) == "EMC":
            current = None
        elif str(operator) == "Tf":
            font = maps[str(operands[0])]
        elif current is not None:
            codes = b"".join(bytes(each) for each in operands[0] if isinstance(each, pikepdf.String))
            texts[current] += "".join(font[codes[n : n + 2].hex()] for n in range(0, len(codes), 2))
    return texts


def _text_map(font: pikepdf.Object) -> dict[str, str]:
    pairs = re.findall(r"^<([0-9a-f]{4})> <([0-9a-f]*)>$", font.ToUnicode.read_bytes().decode(), re.MULTILINE)
    return {code: bytes.fromhex(text).decode("utf-16-be", "replace") for code, text in pairs}
