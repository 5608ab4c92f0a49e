"""A QTI 1.2 package for Canvas. A question there has one box, so each part is a group of lone questions."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element

from grader.exchange.quizzes.elements import decimal, document, element
from grader.exchange.quizzes.model import Choice, CreditBand, Html, Numeric, Pool, Quiz, QuizPart, QuizVariant
from grader.formula.numbers import Number, ceil_to, floor_to, round_to, unit

_ENTRY_DECIMALS = 4  # some of Canvas's clients round what is typed to this
_FIELD_LIMIT = 16_384
_FOLDER = "files"
_ADDRESS = f"%24IMS-CC-FILEBASE%24/{_FOLDER}/"
_RESPONSE = "response1"


def canvas_qti(quiz: Quiz) -> tuple[bytes, list[str]]:
    files = dict(quiz.instructions.files)
    for variant in (variant for pool in quiz.pools for variant in pool.variants):
        files |= variant.stem.files
        for part in variant.parts:
            files |= (part.prompt + part.lone_solution).files
    groups = [_group(quiz, pool, place) for pool in quiz.pools for place in range(len(pool.variants[0].parts))]
    assessment = element(
        "assessment", element("section", *groups, ident="root_section"), ident=quiz.ident, title=quiz.title
    )
    questions = element("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    questions_path, settings_path = f"{quiz.ident}/{quiz.ident}.xml", f"{quiz.ident}/assessment_meta.xml"
    attached = {f"{_FOLDER}/{name}": content for name, content in files.items()}
    entries = {
        "imsmanifest.xml": document(_manifest(quiz.ident, questions_path, settings_path, attached)),
        questions_path: document(questions),
        settings_path: document(_settings(quiz)),
        **attached,
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in entries.items():
            # A bare ZipInfo has a fixed date, so the same quiz gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue(), list(_notes(quiz, groups))


def _notes(quiz: Quiz, groups: list[Element]) -> Iterator[str]:
    if len(groups) > len(quiz.pools):
        yield "Canvas cannot link the parts of a problem, so each stands alone and draws its own variant."
    if quiz.labels(_has_partial_credit):
        yield "Canvas gives no partial credit, so imprecise answers and mistakes earn nothing."
    yield "Canvas cannot recognise named mistakes. Students get the worked solution instead."
    if labels := quiz.labels(_is_loosened):
        yield (
            f"Canvas may round answers to {_ENTRY_DECIMALS} decimals, so ranges are wider than ours in "
            f"{labels}. Ask for those values in a smaller unit."
        )
    if long := [each.attrib["title"] for each in groups if _longest_field(each) > _FIELD_LIMIT]:
        yield f"Canvas may refuse texts of over {_FIELD_LIMIT:,} characters. Check these: {'; '.join(long)}."


def _has_partial_credit(part: QuizPart) -> bool:
    bands = part.answer.bands if isinstance(part.answer, Numeric) else ()
    return bool(part.wrong_credit) or any(band.credit and band.verdict != "correct" for band in bands)


def _is_loosened(part: QuizPart) -> bool:
    """Whether a further number with the asked decimals is accepted."""
    if isinstance(part.answer, Choice):
        return False
    places = part.answer.decimals
    return any(
        ceil_to(low, places) < band.low or floor_to(high, places) > band.high
        for band in _correct(part.answer)
        for low, high in [_enterable(band)]
    )


def _longest_field(group: Element) -> int:
    return max(len(each.text or "") for each in group.iter("mattext"))


def _correct(answer: Numeric) -> list[CreditBand]:
    """Canvas imports every condition as fully right, so no other band may become one."""
    return [band for band in answer.bands if band.verdict == "correct"]


def _enterable(band: CreditBand) -> tuple[Number, Number]:
    """A range must hold a number that survives Canvas's rounding, and be one step of it wide."""
    nearest = round_to((band.low + band.high) / 2, _ENTRY_DECIMALS)
    low, high = min(band.low, nearest), max(band.high, nearest)
    lacking = max(unit(_ENTRY_DECIMALS) - (high - low), Number(0))
    return low - lacking / 2, high + lacking / 2


def _group(quiz: Quiz, pool: Pool, place: int) -> Element:
    part = pool.variants[0].parts[place]
    ident, title = f"{quiz.ident}_{part.label}", f"{part.label} {pool.title}"
    selection = element(
        "selection",
        element("selection_number", "1"),
        element("selection_extension", element("points_per_item", decimal(part.points))),
    )
    items = [
        _item(f"{ident}_v{number:03}", title, _question_text(quiz, variant, place), variant.parts[place])
        for number, variant in enumerate(pool.variants, 1)
    ]
    return element("section", element("selection_ordering", selection), *items, ident=ident, title=title)


def _question_text(quiz: Quiz, variant: QuizVariant, place: int) -> Html:
    """A prompt such as "Its upper end" needs those before it, and so may the data."""
    text = variant.stem
    if place:
        text += f"<blockquote><p><em>{escape(quiz.earlier_parts)}</em></p>\n"
        text = sum((part.prompt for part in variant.parts[:place]), text) + "</blockquote>\n"
    return text + variant.parts[place].prompt


def _material(html: Html) -> Element:
    return element("material", element("mattext", html.with_files_at(_ADDRESS), texttype="text/html"))


def _item(ident: str, title: str, text: Html, part: QuizPart) -> Element:
    if isinstance(part.answer, Choice):
        kind, (response, tests) = "multiple_choice_question", _choice(ident, part.answer)
    else:
        kind, (response, tests) = "numerical_question", _numeric(part.answer)
    fields = [
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in [("question_type", kind), ("points_possible", decimal(part.points))]
    ]
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    show_solution = element("displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    full_marks = element("setvar", "100", action="Set", varname="SCORE")
    conditions = [
        element("respcondition", element("conditionvar", element("other")), show_solution, **{"continue": "Yes"}),
        *(element("respcondition", test, full_marks, **{"continue": "No"}) for test in tests),
    ]
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *fields)),
        element("presentation", _material(text), response),
        element("resprocessing", element("outcomes", score), *conditions),
        element("itemfeedback", element("flow_mat", _material(part.lone_solution)), ident="general_fb"),
        ident=ident,
        title=title,
    )


def _numeric(answer: Numeric) -> tuple[Element, list[Element]]:
    box = element("render_fib", element("response_label", ident="answer1"), fibtype="Decimal")
    tests = [
        element(
            "conditionvar",
            element("vargte", decimal(low), respident=_RESPONSE),
            element("varlte", decimal(high), respident=_RESPONSE),
        )
        for low, high in map(_enterable, _correct(answer))
    ]
    return element("response_str", box, ident=_RESPONSE, rcardinality="Single"), tests


def _choice(ident: str, answer: Choice) -> tuple[Element, list[Element]]:
    labels, tests = [], []
    for number, (text, is_right) in enumerate(answer.options, 1):
        option = f"{ident}_o{number}"
        labels.append(element("response_label", _material(Html(escape(text))), ident=option))
        if is_right:
            tests.append(element("conditionvar", element("varequal", option, respident=_RESPONSE)))
    options = element("render_choice", *labels)
    return element("response_lid", options, ident=_RESPONSE, rcardinality="Single"), tests


def _settings(quiz: Quiz) -> Element:
    settings = {
        "title": quiz.title,
        "description": quiz.instructions.with_files_at(_ADDRESS),
        "quiz_type": "assignment",
        "points_possible": decimal(sum(part.points for pool in quiz.pools for part in pool.variants[0].parts)),
        "allowed_attempts": "1",
        "scoring_policy": "keep_highest",
        "shuffle_answers": "false",
        "show_correct_answers": "true",
    }
    children = [element(name, value) for name, value in settings.items()]
    return element("quiz", *children, identifier=quiz.ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _manifest(ident: str, questions: str, settings: str, files: Mapping[str, bytes]) -> Element:
    def resource(name: str, kind: str, path: str) -> Element:
        return element("resource", element("file", href=path), identifier=name, type=kind, href=path)

    resources = [
        element(
            "resource",
            element("file", href=questions),
            element("dependency", identifierref=f"{ident}_meta"),
            identifier=ident,
            type="imsqti_xmlv1p2",
        ),
        resource(f"{ident}_meta", "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings),
        *(resource(f"{ident}_file{number}", "webcontent", path) for number, path in enumerate(files, 1)),
    ]
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        element("resources", *resources),
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )
