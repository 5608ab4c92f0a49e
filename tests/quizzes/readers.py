"""What Moodle and Canvas would make of an export, by their documented rules. Nothing here imports grader."""

import base64
import html
import re
import zipfile
from dataclasses import dataclass, field
from fractions import Fraction
from urllib.parse import unquote
from xml.etree import ElementTree

_BLANK = re.compile(r"\{(\d*):(NUMERICAL|NM|MULTICHOICE):(.+?)(?<!\\)\}")
_ALTERNATIVE = re.compile(r"(=|%-?\d+(?:\.\d+)?%)?(.+?)(?:(?<![\\&])(?<!&amp;)#(.*))?")
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_VALUE = re.compile(rf"({_NUMBER})(?::({_NUMBER}))?")


@dataclass
class Box:
    points: Fraction
    rules: list = field(default_factory=list)  # low, high, credit and feedback; no ends for a catch-all
    options: dict = field(default_factory=dict)  # credit by text

    def mark(self, typed):
        for low, high, credit, feedback in self.rules:
            if low is None or low <= Fraction(typed) <= high:
                return credit, feedback
        return 0, ""


@dataclass
class Question:
    group: str
    ident: str
    text: str
    solution: str
    boxes: list
    files: dict  # those that its text or solution points to


def shown(markup):
    """The words that a browser shows."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def _unwrapped(text):
    return shown(html.unescape(text).replace(r"\}", "}").replace(r"\#", "#"))


def _cloze_box(weight, kind, body):
    box = Box(Fraction(weight or 1))
    for alternative in re.split(r"(?<!\\)~", body):
        prefix, answer, feedback = _ALTERNATIVE.fullmatch(alternative).groups("")
        credit = 1 if prefix == "=" else Fraction(prefix.strip("%") or 0) / 100
        if kind == "MULTICHOICE":
            box.options[_unwrapped(answer)] = credit
        elif answer == "*":
            box.rules.append((None, None, credit, _unwrapped(feedback)))
        else:
            value, tolerance = map(Fraction, _VALUE.fullmatch(answer).groups("0"))
            box.rules.append((value - tolerance, value + tolerance, credit, _unwrapped(feedback)))
    assert 1 in [*box.options.values(), *(rule[2] for rule in box.rules)], "a blank needs a right answer"
    return box


def read_moodle(path):
    questions, category = [], ""
    for node in ElementTree.parse(path).getroot().findall("question"):
        if node.get("type") == "category":
            category = node.findtext("category/text")
            continue
        files = {}
        for part in [*node.findall("questiontext"), *node.findall("generalfeedback")]:
            own = {each.get("name"): base64.b64decode(each.text) for each in part.findall("file")}
            files |= {name: own[name] for name in re.findall(r'"@@PLUGINFILE@@/([^"?]+)', part.findtext("text"))}
        text = node.findtext("questiontext/text")
        boxes = [_cloze_box(*found) for found in _BLANK.findall(text)]
        assert bool(boxes) == (node.get("type") == "cloze")
        solution = node.findtext("generalfeedback/text", "")
        questions.append(Question(category, node.findtext("idnumber"), _BLANK.sub("", text), solution, boxes, files))
    return questions


def _canvas_box(item, points):
    box = Box(points)
    kind = item.findtext(".//{*}qtimetadatafield[{*}fieldlabel='question_type']/{*}fieldentry")
    tests = [each for each in item.findall(".//{*}conditionvar") if each.find("{*}other") is None]
    if kind == "numerical_question":
        # Whatever score it sets, a condition is imported as fully right.
        box.rules = [(Fraction(it.findtext("{*}vargte")), Fraction(it.findtext("{*}varlte")), 1, "") for it in tests]
    else:
        assert kind == "multiple_choice_question"
        right = {each.findtext("{*}varequal") for each in tests}
        for label in item.findall(".//{*}render_choice/{*}response_label"):
            box.options[shown(label.findtext(".//{*}mattext"))] = int(label.get("ident") in right)
    return box


def read_canvas(path):
    """The questions, and the quiz's settings."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    resources = ElementTree.fromstring(entries["imsmanifest.xml"]).findall(".//{*}resource")
    by_id = {each.get("identifier"): entries[each.find("{*}file").get("href")] for each in resources}
    listed = {each.get("href"): entries[each.get("href")] for each in resources if each.get("type") == "webcontent"}
    (main,) = [each for each in resources if each.get("type") == "imsqti_xmlv1p2"]
    assessment = ElementTree.fromstring(by_id[main.get("identifier")]).find("{*}assessment")
    settings = ElementTree.fromstring(by_id[main.find("{*}dependency").get("identifierref")])
    assert settings.get("identifier") == assessment.get("ident")
    questions = []
    for group in assessment.findall("{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        points = Fraction(group.findtext(".//{*}points_per_item"))
        for item in group.findall("{*}item"):
            text = item.findtext("{*}presentation/{*}material/{*}mattext")
            solution = item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")
            assert not re.search(r"<svg|<style|data:image|\\\[", text + solution)
            names = re.findall(r'"%24IMS-CC-FILEBASE%24/([^"]+)', text + solution)
            files = {name: listed[unquote(name)] for name in names}
            box = _canvas_box(item, points)
            questions.append(Question(group.get("title"), item.get("ident"), text, solution, [box], files))
    return questions, {each.tag.partition("}")[2]: each.text for each in settings}
