"""From a paper to its strips: which template sets what, and what stays on one page."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property, lru_cache

from grader.content import Prose, Table
from grader.render import fonts, markup
from grader.render.maths import Speech
from grader.render.pages import Asked, Look, Marked, Paper, Part, ProblemPage, WorkedAnswer, verdict_name
from grader.render.paragraphs import one_line, plain_line, printable, with_minus_signs
from grader.render.pdf.blocks import BlockSetter
from grader.render.pdf.layout_cache import LayoutCache
from grader.render.pdf.pictures import picture
from grader.render.pdf.strips import Strip, height_of, kept
from grader.render.slots import Slots
from grader.render.tags import Field
from grader.sheet_map import MORE, Place

# In em: what style.css leaves for each. A slot of the full width lets every student share the layout.
_ANSWER_WIDTH, _ACCEPTED_WIDTH, _LABEL_WIDTH, _TYPED_WIDTH, _NAME_WIDTH = 4.8, 10.0, 2.2, 9.0, 20.0
_WIDEST_ANSWER, _CODE_WIDTH = 15.0, 15.4


class Composer:
    def __init__(self, look: Look, layouts: LayoutCache) -> None:
        self._look = look
        self._say = look.say
        self._speech = Speech(look.say)
        self._layouts = layouts
        self._setter = BlockSetter(self._speech, layouts)
        self._question = lru_cache(maxsize=512)(self._set_question)
        self._heading = lru_cache(maxsize=128)(self._set_heading)
        theme = layouts.theme
        # A theme's own templates may have no place for an answer beside its question, or a question beside its mark.
        self._answers_share_line = theme.mentions("question.html", "answer.html") and not theme.override("answer.html")
        self._marks_show_question = theme.mentions("mark.html", "prompt")
        self._name_step = 5.0 if theme.is_own else _NAME_WIDTH

    def paper(self, paper: Paper) -> list[Strip]:
        has_cover = paper.kind == "sheet" and self._look.has_cover
        strips = self._title(paper, "cover.html" if has_cover else "title.html")
        if paper.kind == "sheet" and not paper.student.name:
            strips += self._name_boxes
        if paper.kind == "sheet" and self._look.instructions:
            strips += self._setter.blocks([Prose(self._look.instructions)], "instructions")
        for notice in paper.notices:
            slots = self._setter.slots()
            strips += self._setter.template("notice.html", "", slots, text=slots.text(notice))
        problems = paper.problems
        if paper.kind == "feedback":
            strips += self._verdicts([part for problem in problems for part in problem.parts])
            problems = tuple(filter(None, map(_only_solved, problems)))
        for number, problem in enumerate(problems):
            # The first problem does not move to a page of its own just to be whole: the title would stand alone.
            room = self._layouts.text_height - (0 if number or has_cover else height_of(strips))
            first, *rest = self._problem(problem, paper.kind, room)
            strips += [first._replace(opens_page=True) if has_cover and not number else first, *rest]
        return strips

    def answer_table(self, table: Table) -> list[Strip]:
        return self._setter.table(table, "answers", plain=True)

    def frame(self, kind: str, student: str, code: str, version: str, page: int, pages: int) -> Strip:
        """The running head and foot."""
        slots = self._setter.slots()
        names = " · ".join(filter(None, (self._version(version), code and self._say("Sheet {code}", code=code))))
        return self._setter.template(
            "page.html",
            "",
            slots,
            kind=kind,
            student=slots.line(student, step=self._name_step),
            code=slots.line(names, flush_right=True, step=_CODE_WIDTH if version else 10.0),
            page=slots.line(self._say("Page {page} of {pages}", page=page, pages=pages), flush_right=True, step=10.0),
        )[0]

    def _version(self, letter: str) -> str:
        return letter and self._say("Version {letter}", letter=letter)

    @cached_property
    def _name_boxes(self) -> list[Strip]:
        strip, *rest = self._setter.template("name_boxes.html", "", self._setter.slots())
        for label, name, description in (("name", "name", self._say("Name")), ("id", "student_id", self._say("ID"))):
            if box := strip.areas.get(label):
                field, place = Field(name, description, box), Place(label, label, box, box)
                strip = strip._replace(tags=(*strip.tags, field), places=(*strip.places, place))
        return [strip, *rest]

    def _title(self, paper: Paper, template: str) -> list[Strip]:
        slots = self._setter.slots()
        points = self._say.number(paper.points)
        score = self._say("Score: {score} of {points}", score=self._say.number(paper.score), points=points)
        return self._setter.template(
            template,
            "",
            slots,
            kind=paper.kind,
            version=self._version(paper.version),
            name=slots.line(paper.student.name, fonts.BOLD, step=self._name_step),
            id=slots.line("" if paper.student.id == paper.code else paper.student.id),
            section=slots.line(paper.student.section),
            points=points,
            score=slots.line(score if paper.score else "", fonts.BOLD, flush_right=True),
        )

    def _set_heading(self, number: int, title: str, points: str) -> list[Strip]:
        values = {"number": number, "title": printable(title), "points": self._say.number(points)}
        return kept(self._setter.template("problem.html", "", self._setter.slots(), **values))

    def _problem(self, problem: ProblemPage, kind: str, room: float) -> list[Strip]:
        """A sheet's problem stays whole if it fits the room. Any stays with its first question if they fit a page."""
        opening = self._heading(problem.number, problem.title, problem.points)
        opening = opening + self._setter.blocks(problem.text, _place_of_text(problem, kind))
        parts = [strip for part in problem.parts for strip in self._part(part, kind)]
        if kind == "sheet" and height_of(opening + parts) <= room:
            return kept(opening + parts, with_next=False)
        if not parts:
            return [*opening[:-1], opening[-1]._replace(stays_with_next=False)]
        first = next((place for place, strip in enumerate(parts, start=1) if not strip.stays_with_next), len(parts))
        if height_of(opening + parts[:first]) <= self._layouts.text_height:
            return kept(opening) + parts
        return opening[:-1] + kept(opening[-1:]) + parts

    def _part(self, part: Part, kind: str) -> list[Strip]:
        solution = part.solution
        if not solution:
            return self._question(part.asked, kind, None)
        steps = self._setter.blocks(solution.steps + solution.closing, "step")
        if self._answers_share_line and self._fits_line(solution):
            question = self._question(part.asked, kind, replace(solution, steps=(), closing=()))
            return kept(question, with_next=bool(steps)) + steps
        slots = self._setter.slots()
        answer = self._setter.template("answer.html", "step", slots, **self._answer_values(solution, slots))
        return kept(self._question(part.asked, kind, None) + answer, with_next=bool(steps)) + steps

    def _fits_line(self, solution: WorkedAnswer) -> bool:
        box = one_line(solution.answer, self._speech) if len(solution.answer) < 80 else None
        accepted = plain_line(with_minus_signs(solution.accepted))
        width = _ANSWER_WIDTH if solution.accepted else _WIDEST_ANSWER
        return bool(box and box.width <= width) and accepted.width <= _ACCEPTED_WIDTH

    def _answer_values(self, solution: WorkedAnswer, slots: Slots) -> dict[str, Hashable]:
        box = one_line(solution.answer, self._speech)
        step = _ANSWER_WIDTH if solution.accepted else _WIDEST_ANSWER
        answer = slots.last(box, step) if box and box.width <= _WIDEST_ANSWER else slots.markdown(solution.answer)
        return {"answer": answer, "accepted": slots.line(with_minus_signs(solution.accepted), step=_ACCEPTED_WIDTH)}

    def _label(self, asked: Asked, slots: Slots) -> str:
        """As a slot, so that questions share a layout. A theme's templates may do more with it than print it."""
        return asked.label if self._layouts.theme.is_own else slots.line(asked.label, fonts.BOLD, step=_LABEL_WIDTH)

    def _set_question(self, asked: Asked, kind: str, solution: WorkedAnswer | None) -> list[Strip]:
        slots = self._setter.slots()
        # The prompt is passed apart, so that its numbers do not tell one layout from another.
        shown = replace(asked, label=self._label(asked, slots), prompt="", points=self._say.number(asked.points))
        if kind != "sheet" and not self._layouts.theme.is_own:
            shown = replace(shown, hint="", unit="", lines=0)
        answer = self._answer_values(solution, slots) if solution else {"answer": "", "accepted": ""}
        strips = self._setter.with_paragraph(
            "question.html", "", slots, "prompt", asked.prompt, kind=kind, asked=shown, **answer
        )
        return self._with_field(strips, asked) if kind == "sheet" else strips

    def _with_field(self, strips: list[Strip], asked: Asked) -> list[Strip]:
        """Room for an essay may run over pages, but its field is only on the first of them."""
        boxed = [number for number, strip in enumerate(strips) if "field" in strip.areas]
        for count, number in enumerate(boxed):
            strip = strips[number]
            ticks = tuple(
                strip.areas[name] for at in range(len(asked.choices)) if (name := f"tick-{at}") in strip.areas
            )
            ticks = ticks if len(ticks) == len(asked.choices) else ()
            box, tags = strip.areas["field"], strip.tags
            if not count:
                choices = asked.choices if asked.kind == "choice" else ()
                tags += (Field(asked.label, self._describe(asked), box, choices, asked.kind == "manual"),)
            place = Place(
                asked.label + MORE * count, asked.kind, box, strip.areas["strip"], ticks, asked.letters or asked.choices
            )
            strips[number] = strip._replace(tags=tags, places=(place,))
        return strips

    def _describe(self, asked: Asked) -> str:
        """What a screen reader calls the question's field."""
        unit = asked.unit and self._say("unit: {unit}", unit=asked.unit)
        hints = ", ".join(filter(None, (asked.hint, unit)))
        return printable(f"{asked.label}: {markup.spoken(asked.prompt, self._speech)}{f' ({hints})' if hints else ''}")

    def _verdicts(self, parts: list[Part]) -> list[Strip]:
        slots = self._setter.slots()
        strips = kept(self._setter.template("verdicts.html", "", slots))
        for part in parts:
            if part.marked:
                question = [] if self._marks_show_question else self._question(part.asked, "feedback", None)
                strips += kept(question + self._mark(part.marked, part.asked), with_next=False)
        return strips

    def _mark(self, marked: Marked, asked: Asked) -> list[Strip]:
        slots = self._setter.slots()
        earned, most = self._say.number(marked.points), self._say.number(asked.points)
        read_as = "" if marked.read_as in (marked.typed, _without_trailing_zeros(marked.typed)) else marked.read_as
        is_long = any(plain_line(printable(text[:40])).width > _TYPED_WIDTH for text in (marked.typed, read_as))
        values: dict[str, Hashable] = {
            "label": self._label(asked, slots),
            "typed": slots.line(marked.typed, step=_TYPED_WIDTH),
            "read_as": slots.line(read_as, step=_TYPED_WIDTH),
            "is_long": is_long,
            "verdict": marked.verdict,
            "verdict_name": verdict_name(marked.verdict, self._say),
            "points": slots.line(self._say("{earned} of {points}", earned=earned, points=most), flush_right=True),
        }
        place = "" if self._marks_show_question else "step"
        strips = self._setter.with_paragraph("mark.html", place, slots, "prompt", asked.prompt, **values)
        description, layouts = self._say("Your writing for {label}", label=asked.label), self._layouts
        strips += [picture(each, description, layouts.text_area, layouts.page_size[1]) for each in marked.pictures]
        if marked.reason:
            slots = self._setter.slots()
            strips += self._setter.with_plain_text("reason.html", "step", slots, "reason", marked.reason)
        return strips


def _without_trailing_zeros(typed: str) -> str:
    return typed.rstrip("0").removesuffix(".") if "." in typed else typed


def _place_of_text(problem: ProblemPage, kind: str) -> str:
    """A key's problem with no parts holds the derivations at the front of a class's keys."""
    if kind == "sheet":
        return "text"
    return "text repeated" if problem.parts else "step"


def _only_solved(problem: ProblemPage) -> ProblemPage | None:
    parts = tuple(part for part in problem.parts if part.solution)
    return replace(problem, parts=parts) if parts else None
