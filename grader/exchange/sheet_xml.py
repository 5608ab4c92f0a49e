"""A look at a workbook's XML for what calamine does not tell: its extent, percentages and bare formulas.

Calamine allocates the whole rectangle that a sheet's cells span, so a tiny file with one distant
cell has to be refused before it is loaded.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, iterparse, parse

from grader.exchange import limits

Places = set[tuple[int, int]]  # row and column, from 0

_BUILT_IN_PERCENTAGES = {"9", "10"}
_LITERALS = re.compile(r'"[^"]*"|\\.')


@dataclass
class Survey:
    percentages: Places = field(default_factory=set)
    uncomputed: Places = field(default_factory=set)  # formulas that were saved without their value


def survey(archive: zipfile.ZipFile, name: str) -> dict[str, Survey]:
    """Check the limits, and look at each sheet."""
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_size(f"{name}, unpacked,", unpacked, limits.WORKBOOK_UNPACKED_BYTES)
    return _survey_ods(archive, name) if "content.xml" in archive.namelist() else _survey_xlsx(archive, name)


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(key): value for key, value in element.attrib.items()}


def _stream(archive: zipfile.ZipFile, member: str, *tags: str) -> Iterator[Element]:
    with archive.open(member) as xml:
        for _, element in iterparse(xml):
            if _local(element.tag) in tags:
                yield element
                element.clear()


def _percentage_styles(archive: zipfile.ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    with archive.open("xl/styles.xml") as xml:
        styles = parse(xml)
    formats = _BUILT_IN_PERCENTAGES | {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERALS.sub("", custom.get("formatCode", ""))
    }
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, style in cell_styles if style.get("numFmtId") in formats}


def _survey_xlsx(archive: zipfile.ZipFile, name: str) -> dict[str, Survey]:
    percentage_styles = _percentage_styles(archive)
    settings = [each.get("fullCalcOnLoad") for each in _stream(archive, "xl/workbook.xml", "calcPr")]
    is_stale = "1" in settings or "true" in settings
    links = _stream(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    members = {link.get("Id"): str(PurePosixPath("/xl", link.get("Target", "")))[1:] for link in links}
    found: dict[str, Survey] = {}
    for sheet in map(_attributes, _stream(archive, "xl/workbook.xml", "sheet")):
        places = found[sheet["name"]] = Survey()
        row = height = width = 0
        for cells in _stream(archive, members[sheet["id"]], "row"):
            row, column = int(cells.get("r", row + 1)), 0
            for cell in cells:
                if reference := cell.get("r"):
                    row, column = _position(reference)
                else:
                    column += 1
                if len(cell):
                    height, width = max(height, row), max(width, column)
                    if cell.get("s") in percentage_styles:
                        places.percentages.add((row - 1, column - 1))
                    if cell.find("{*}f") is not None and _lacks_value(cell, is_stale):
                        places.uncomputed.add((row - 1, column - 1))
            limits.check_extent(name, height, width)
    return found


def _lacks_value(formula: Element, is_stale: bool) -> bool:
    """Programs that cannot calculate store nothing or 0, and ask for the workbook to be calculated on opening."""
    stored = formula.findtext("{*}v")
    return (not stored and formula.get("t") != "str") or (is_stale and stored == "0")


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]), column


def _survey_ods(archive: zipfile.ZipFile, name: str) -> dict[str, Survey]:
    found: dict[str, Survey] = {}
    places = Survey()
    row = width = 0
    for element in _stream(archive, "content.xml", "table-row", "table"):
        if _local(element.tag) == "table":
            found[_attributes(element).get("name", "")] = places
            places, row, width = Survey(), 0, 0
            continue
        rows = range(row, row + int(_attributes(element).get("number-rows-repeated", 1)))
        row, column = rows.stop, 0
        for cell in map(_attributes, element):
            columns = range(column, column + int(cell.get("number-columns-repeated", 1)))
            column = columns.stop
            has_value = any(key.endswith(("value", "value-type")) for key in cell)
            if has_value or "formula" in cell:
                width = max(width, column)
                limits.check_extent(name, row, width)
                if cell.get("value-type") == "percentage":
                    places.percentages.update((down, across) for down in rows for across in columns)
                if not has_value:
                    places.uncomputed.update((down, across) for down in rows for across in columns)
    return found
