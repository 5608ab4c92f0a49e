"""Files for the tests, made in memory. All the people are invented."""

import io
import zipfile
from pathlib import Path

import openpyxl

from grader.exchange.matching import Directory
from grader.exchange.roster import read_roster
from grader.exchange.submissions import QuestionName, ReadOptions, read_submissions

ROSTERS = Path(__file__).parent / "rosters"
QUESTIONS = [
    QuestionName("line.b0", "1a"),
    QuestionName("line.b1", "1b"),
    QuestionName("fit.mle.theta_hat", "2a"),
]


def directory(roster="canvas_gradebook.csv", codes=None):
    return Directory(read_roster(ROSTERS / roster).students, codes or {})


def read(folder, name, content, **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_submissions([path], QUESTIONS, ReadOptions(**options)))


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def xlsx(rows, edit=lambda sheet: None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    edit(workbook.active)
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


def ods(rows_xml):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Class">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(*texts, more=""):
    cells = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' for text in texts
    )
    return f"<table:table-row>{cells}{more}</table:table-row>"
