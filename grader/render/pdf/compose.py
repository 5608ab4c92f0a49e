"""From a paper to its strips: which template sets what, and what stays on one page."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup

from grader.content import Block, Equation, Plot, Prose, Table
from grader.render import fonts, markup, plots, tables
from grader.render.glyph_boxes import Box
from grader.render.maths import display_lines
from grader.render.pages import Asked, Look, Marked, Paper, Part, ProblemPage, WorkedAnswer
from grader.render.pdf.layout_cache import LayoutCache
from grader.render.pdf.strips import Strip, filled, kept
from grader.render.slots import Slots, one_line, printable

_LONGEST_UNBROKEN_TABLE = 14
_WIDEST_ANSWER = 15.0
_HYPHEN_FOR_MINUS = re.compile(r"(?<!\w)-(?=[0-9])")


class Composer:
    def __init__(self, look: Look, layouts: LayoutCache) -> None:
        self._look = look
        self._say = look.say
        self._layouts = layouts
        self._block = lru_cache(maxsize=512)(self._set_block)
        self._question = lru_cache(maxsize=512)(self._set_question)

    def paper(self, paper: Paper) -> list[Strip]:
        strips = self._title(paper)
        if paper.kind == "sheet" and self._look.instructions:
            strips += self._blocks([Prose(self._look.instructions)], "instructions")
        for notice in paper.notices:
            slots = self._slots()
            strips += self._set("notice.html", "", slots, text=slots.text(notice))
        for problem in paper.problems:
            strips += self._problem(problem, paper.kind)
        return strips

    def answer_table(self, table: Table) -> list[Strip]:
        return self._table(table, "answers", plain=True)

    def frame(self, kind: str, student: str, code: str, page: int, pages: int) -> Strip:
        """The running head and foot."""
        slots = self._slots()
        return self._set(
            "page.html",
            "",
            slots,
            kind=kind,
            student=slots.line(student),
            code=slots.line(code and self._say("Sheet {code}", code=code), flush_right=True),
            page=slots.line(self._say("Page {page} of {pages}", page=page, pages=pages), flush_right=True),
        )[0]

    def _slots(self) -> Slots:
        return Slots(self._say.decimal_mark, self._layouts.room("step", "equation"))

    def _set(self, template: str, place: str, slots: Slots, /, **values: Hashable) -> list[Strip]:
        return [filled(painting, slots.boxes) for painting in self._layouts.paint(template, place, **values)]

    def _title(self, paper: Paper) -> list[Strip]:
        slots = self._slots()
        points = self._say.number(paper.points)
        score = self._say("Score: {score} of {points}", score=self._say.number(paper.score), points=points)
        return self._set(
            "title.html",
            "",
            slots,
            kind=paper.kind,
            name=slots.line(paper.student.name, fonts.BOLD),
            id=slots.line("" if paper.student.id == paper.code else paper.student.id),
            section=slots.line(paper.student.section),
            points=points,
            score=slots.line(score if paper.score else "", fonts.BOLD, flush_right=True),
        )

    def _problem(self, problem: ProblemPage, kind: str) -> list[Strip]:
        slots = self._slots()
        title, points = printable(problem.title), self._say.number(problem.points)
        strips = kept(self._set("problem.html", "", slots, number=problem.number, title=title, points=points))
        text = self._blocks(problem.text, "text")
        # The problem stays with its first question, but a long table may still break.
        strips += [strip._replace(stays_with_next=strip.stays_with_next or not strip.heading) for strip in text]
        if not problem.parts:
            strips[-1] = strips[-1]._replace(stays_with_next=False)
        for part in problem.parts:
            strips += self._part(part, kind)
        return strips

    def _part(self, part: Part, kind: str) -> list[Strip]:
        strips = list(self._question(part.asked, kind))
        if part.marked:
            strips = kept(strips + self._mark(part.marked, part.asked), with_next=False)
        if part.solution:
            steps = self._blocks(part.solution.steps, "step")
            strips = kept(strips) + steps[:-1] + kept(steps[-1:]) + self._answer(part.solution)
        return strips

    def _set_question(self, asked: Asked, kind: str) -> list[Strip]:
        slots = self._slots()
        prompt = slots.markdown(asked.prompt)
        # The prompt is passed apart, so that its numbers do not tell one layout from another.
        shown = replace(asked, prompt="", points=self._say.number(asked.points))
        strips = self._set("question.html", "", slots, kind=kind, asked=shown, prompt=prompt)
        # Room for an essay may run over pages, but its field is only on the first of them.
        first = next((strip for strip in strips if strip.painting.field and kind == "sheet"), None)
        return [strip._replace(asks=asked) if strip is first else strip for strip in strips]

    def _mark(self, marked: Marked, asked: Asked) -> list[Strip]:
        slots = self._slots()
        earned, most = self._say.number(marked.points), self._say.number(asked.points)
        strips = self._set(
            "mark.html",
            "step",
            slots,
            typed=slots.line(marked.typed),
            read_as=slots.line("" if marked.read_as == marked.typed else marked.read_as),
            verdict=marked.verdict,
            points=slots.line(self._say("{earned} of {points}", earned=earned, points=most), flush_right=True),
        )
        if marked.reason:
            slots = self._slots()
            strips += self._set("reason.html", "step", slots, reason=slots.text(marked.reason))
        return strips

    def _answer(self, solution: WorkedAnswer) -> list[Strip]:
        slots = self._slots()
        mark = self._say.decimal_mark
        is_number = fonts.NUMBER.fullmatch(solution.answer)
        box = fonts.figures(self._say.number(solution.answer)) if is_number else one_line(solution.answer, mark)
        answer = slots.last(box) if box and box.width <= _WIDEST_ANSWER else slots.markdown(solution.answer)
        accepted = slots.line(_HYPHEN_FOR_MINUS.sub("−", solution.accepted))
        return self._set("answer.html", "step", slots, answer=answer, accepted=accepted)

    def _blocks(self, blocks: Iterable[Block], place: str) -> list[Strip]:
        strips: list[Strip] = []
        introduces = False
        for block in blocks:
            if introduces and not isinstance(block, Prose):
                strips[-1:] = kept(strips[-1:])
            strips += self._block(block, place)
            introduces = isinstance(block, Prose)
        return strips

    def _set_block(self, block: Block, place: str) -> list[Strip]:
        slots = self._slots()
        match block:
            case Prose(markdown):
                parts = markup.split_prose(block)
                if parts != [block]:
                    return self._blocks(parts, place)
                return self._set("prose.html", place, slots, text=slots.markdown(markdown))
            case Equation(latex):
                room = round(self._layouts.room(place, "equation") - 0.01, 2)
                strips = []
                for line in display_lines(latex, room, self._say.decimal_mark):
                    slots = self._slots()
                    strips += self._set("equation.html", place, slots, line=slots.add(line, room))
                return kept(strips, with_next=False)
            case Table():
                return self._table(block, place)
            case Plot():
                return self._set(
                    "plot.html",
                    place,
                    slots,
                    y_label=slots.markdown(block.y_label, inline=True),
                    drawing=slots.add(plots.ink(block, self._say)),
                    x_label=slots.markdown(block.x_label, inline=True),
                )

    def _table(self, table: Table, place: str, plain: bool = False) -> list[Strip]:
        room = self._layouts.room(place, "table")
        strips = []
        for panel in tables.panels(table, room, self._say.decimal_mark, plain, labels=1 + plain):
            rows = [("head", panel.head), *(("body", row) for row in panel.body), ("foot", panel.foot)]
            rows = [(role, row) for role, row in rows if row]
            heading: tuple[Strip, ...] = ()
            for number, (role, row) in enumerate(rows):
                classes = role + " first" * (number == 0) + " last" * (number == len(rows) - 1)
                made = self._row(row, panel, classes + " shaded" * (plain and number % 2 == 0), place, plain)
                is_long = len(rows) > _LONGEST_UNBROKEN_TABLE
                stays = number < len(rows) - 1 and not (is_long and 2 <= number < len(rows) - 3)
                strips += [strip._replace(stays_with_next=stays, heading=heading) for strip in made]
                heading = tuple(made) if role == "head" else heading
        return strips

    def _row(self, row: tables.Row, panel: tables.Panel, classes: str, place: str, plain: bool) -> list[Strip]:
        slots = self._slots()
        cells = []
        for cell in row:
            if isinstance(cell, Box):
                cells.append(slots.add(cell, panel.width if len(row) == 1 else None))
            else:
                text = cell.source if plain else slots.markdown(cell.source, inline=True)
                wrapped = Markup('<span class="cell" style="width:{}em;margin:0 {}em">{}</span>')
                cells.append(wrapped.format(cell.width, cell.indent, text))
        return self._set(
            "row.html",
            place,
            slots,
            classes=classes,
            width=panel.width,
            scale=panel.scale,
            cells=Markup("".join(cells)),
        )
