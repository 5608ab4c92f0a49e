"""From a template, a paragraph, an equation, a table or a plot to its strips."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import groupby

from markupsafe import Markup

from grader.content import Block, Equation, Plot, Prose, Table
from grader.render import fonts, markup, paragraphs, plots, tables
from grader.render.glyph_boxes import Box, beside
from grader.render.maths import Speech, display_lines
from grader.render.pdf.layout_cache import LayoutCache
from grader.render.pdf.strips import Strip, filled, kept
from grader.render.plot_descriptions import describe
from grader.render.slots import Slots
from grader.render.tags import Kid, PlainCell, Tag, contents

_LONGEST_UNBROKEN_TABLE = 14
# In em.
_DEEPEST_PARAGRAPH_SLOT = 20.0
_BETWEEN_EQUATIONS = 2.0


class BlockSetter:
    """`place` is everywhere the class of the element around a template, such as "text" or "step"."""

    def __init__(self, speech: Speech, layouts: LayoutCache) -> None:
        self._speech = speech
        self._layouts = layouts
        self._block = lru_cache(maxsize=512)(self._set_block)
        self._equations = lru_cache(maxsize=512)(self._set_equations)
        self._lines = lru_cache(maxsize=512)(self._set_lines)
        self._lead = lru_cache(maxsize=512)(self._set_lead)

    def slots(self) -> Slots:
        return Slots(self._speech, self._layouts.room("step", "equation"))

    def template(self, template: str, place: str, slots: Slots, /, **values: Hashable) -> list[Strip]:
        return [filled(painting, slots.boxes) for painting in self._layouts.paint(template, place, **values)]

    def with_paragraph(
        self, template: str, place: str, slots: Slots, name: str, markdown: str, /, **values: Hashable
    ) -> list[Strip]:
        """A template whose value `name` is this Markdown."""
        paragraph = None if self._layouts.theme.is_own else paragraphs.from_markdown(markdown, self._speech)
        text = self._as_slot(paragraph, template, place, slots, name, values) or slots.markdown(markdown)
        return self.template(template, place, slots, **values, **{name: text})

    def with_plain_text(self, template: str, place: str, slots: Slots, name: str, text: str) -> list[Strip]:
        paragraph = None if self._layouts.theme.is_own else paragraphs.from_plain_text(text, self._speech)
        html = self._as_slot(paragraph, template, place, slots, name, {}) or slots.text(text)
        return self.template(template, place, slots, **{name: html})

    def _as_slot(
        self,
        paragraph: paragraphs.Paragraph | None,
        template: str,
        place: str,
        slots: Slots,
        name: str,
        values: dict[str, Hashable],
    ) -> Markup | None:
        """A plain paragraph becomes one slot, so that all those of the same height share a layout.

        A theme may change the text's font or colour, so with one there is no `paragraph`, and WeasyPrint sets it.
        """
        if not paragraph:
            return None
        probe = self._layouts.paint(template, place, **values, **{name: slots.paragraph(Box(1.0))})[0]
        one_line = slots.boxes.pop()
        box = paragraphs.broken(paragraph, probe.room * (one_line.height + one_line.depth))
        return slots.paragraph(box) if box and box.depth <= _DEEPEST_PARAGRAPH_SLOT else None

    def blocks(self, blocks: Iterable[Block], place: str) -> list[Strip]:
        strips: list[Strip] = []
        before: Block | None = None
        for kind, group in groupby(blocks, key=type):
            run = tuple(group)
            if kind is Equation and place == "step":
                is_led = isinstance(before, Prose) and not self._layouts.theme.is_own
                equations, has_sentence = self._equations(run, place, before if is_led else None)
                strips[-1:] = [] if has_sentence else kept(strips[-1:], with_next=isinstance(before, Prose))
                strips += equations
            else:
                strips[-1:] = kept(strips[-1:], with_next=isinstance(before, Prose))
                strips += [strip for block in run for strip in self._block(block, place)]
            before = run[-1]
        return strips

    def _set_block(self, block: Block, place: str) -> list[Strip]:
        match block:
            case Prose(markdown):
                parts = markup.split_prose(block)
                if parts != [block]:
                    return self.blocks(parts, place)
                strips = self.with_paragraph("prose.html", place, self.slots(), "text", markdown)
                return [strip._replace(tags=tuple(map(_below_problem, strip.tags))) for strip in strips]
            case Equation():
                return self._equations((block,), place, None)[0]
            case Table():
                return self.table(block, place)
            case Plot():
                return self._plot(block, place)

    def _set_lines(self, equation: Equation, room: float) -> list[Box]:
        lines = display_lines(equation.latex, room, self._speech.say.decimal_mark)
        return paragraphs.spoken_pieces(lines, equation.latex, self._speech)

    def _set_equations(
        self, equations: tuple[Equation, ...], place: str, sentence: Prose | None
    ) -> tuple[list[Strip], bool]:
        """Equations in a row stand side by side where they fit. Also tells whether they took in their sentence."""
        room = round(self._layouts.room(place, "equation") - 0.01, 2)
        groups: list[list[Box]] = []
        for equation in equations:
            lines = self._lines(equation, room)
            if groups and (shared := _side_by_side(groups[-1], lines, room)):
                groups[-1] = shared
            else:
                groups.append(lines)
        lead = self._lead(sentence, place) if sentence else None
        with_lead = _side_by_side([lead], groups[0], room) if lead else None
        groups[0] = with_lead or groups[0]
        return [strip for lines in groups for strip in self._equation(lines, place, room)], bool(with_lead)

    def _set_lead(self, sentence: Prose, place: str) -> Box | None:
        """A sentence to stand before an equation. It reaches back over the equation's indent."""
        paragraph = paragraphs.from_markdown(sentence.markdown, self._speech)
        indent = self._layouts.room(place, "prose") - self._layouts.room(place, "equation")
        return beside([Box(-indent), paragraphs.as_line(paragraph.words)]) if paragraph else None

    def _equation(self, lines: list[Box], place: str, room: float) -> list[Strip]:
        strips: list[Strip] = []
        for number, line in enumerate(lines):
            slots = self.slots()
            for strip in self.template("equation.html", place, slots, line=slots.add(line, room)):
                tags = tuple(_continuing(tag) for tag in strip.tags) if number else strip.tags
                strips.append(strip._replace(tags=tags))
        return kept(strips, with_next=False)

    def _plot(self, plot: Plot, place: str) -> list[Strip]:
        slots = self.slots()
        strips = self.template(
            "plot.html",
            place,
            slots,
            y_label=slots.markdown(plot.y_label, inline=True),
            drawing=slots.add(plots.ink(plot, self._speech.say)),
            x_label=slots.markdown(plots.name_across(plot), inline=True),
        )
        figure = Tag("Figure", paragraphs.printable(describe(plot, self._speech)))
        return [strip._replace(tags=(figure._replace(kids=tuple(contents(strip.tags))),)) for strip in strips]

    def table(self, table: Table, place: str, plain: bool = False) -> list[Strip]:
        """`plain` cells are not Markdown."""
        room = self._layouts.room(place, "table")
        strips = []
        for panel in tables.panels(table, room, self._speech, plain, labels=1 + plain):
            rows = [("head", panel.head), *(("body", row) for row in panel.body), ("foot", panel.foot)]
            rows = [(role, row) for role, row in rows if row]
            is_long = len(rows) > _LONGEST_UNBROKEN_TABLE
            heading: tuple[Strip, ...] = ()
            for number, (role, row) in enumerate(rows):
                classes = role + " first" * (number == 0) + " last" * (number == len(rows) - 1)
                made = self._row(row, panel, classes + " shaded" * (plain and number % 2 == 0), place, plain)
                stays = number < len(rows) - 1 and not (is_long and 2 <= number < len(rows) - 3)
                for strip in made:
                    cells = _cells(strip.tags, is_head=role == "head", has_header=panel.has_row_headers)
                    tag = Tag("Table", kids=(Tag("TR", kids=cells),), continues=number > 0)
                    strips.append(strip._replace(tags=(tag,), stays_with_next=stays, heading=heading))
                heading = tuple(made) if role == "head" else heading
        return strips

    def _row(self, row: tables.Row, panel: tables.Panel, classes: str, place: str, plain: bool) -> list[Strip]:
        slots = self.slots()
        cells = []
        for cell in row:
            if isinstance(cell, Box):
                cells.append(slots.add(cell, panel.width if len(row) == 1 else None))
            else:
                text = cell.source if plain else slots.markdown(cell.source, inline=True)
                # An article has a tag of its own, by which `_cells` knows it.
                wrapped = Markup('<article class="cell" style="width:{}em;margin:0 {}em">{}</article>')
                cells.append(wrapped.format(cell.width, cell.indent, text))
        html = Markup("".join(cells))
        return self.template(
            "row.html", place, slots, classes=classes, width=panel.width, scale=panel.scale, cells=html
        )


def _side_by_side(left: list[Box], right: list[Box], room: float) -> list[Box] | None:
    """One line for both, if each is one line and they fit."""
    if len(left) == len(right) == 1 and left[0].width + _BETWEEN_EQUATIONS + right[0].width <= room:
        gap = fonts.words(" ")._replace(width=_BETWEEN_EQUATIONS)
        return [beside([left[0], gap, right[0]])]
    return None


def _continuing(kid: Kid) -> Kid:
    return kid._replace(continues=True) if isinstance(kid, Tag) else kid


def _below_problem(kid: Kid) -> Kid:
    """An author's headings rank below the paper's title and the problem's."""
    if isinstance(kid, Tag) and kid.role[0] == "H":
        return kid._replace(role=f"H{min(6, int(kid.role[1]) + 2)}")
    return kid


def _cells(tags: tuple[Kid, ...], is_head: bool, has_header: bool) -> tuple[Kid, ...]:
    """A row's cells. Whatever else a theme prints in the row joins the last of them."""
    cells: list[PlainCell | Tag] = []
    others: list[Kid] = []
    _sort_row(tags, cells, others)
    if others or not cells:
        cells[-1:] = [Tag("TD", kids=(*(_inside(cells[-1]) if cells else ()), *others))]
    if is_head:
        return tuple(Tag("TH", kids=_inside(cell), scope="Column") for cell in cells)
    if has_header:
        cells[0] = Tag("TH", kids=_inside(cells[0]), scope="Row")
    return tuple(cells)


def _sort_row(kids: tuple[Kid, ...], cells: list[PlainCell | Tag], others: list[Kid]) -> None:
    for kid in kids:
        if isinstance(kid, PlainCell):
            cells.append(kid)
        elif not isinstance(kid, Tag) or kid.role == "Link":
            others.append(kid)
        elif kid.role in ("TD", "Art") and not _holds_cells(kid):
            cells.append(Tag("TD", kids=kid.kids))
        else:
            _sort_row(kid.kids, cells, others)


def _holds_cells(tag: Tag) -> bool:
    """So it is where a theme puts the whole row into a table of its own."""
    return any(
        isinstance(kid, PlainCell) or (isinstance(kid, Tag) and (kid.role == "TD" or _holds_cells(kid)))
        for kid in tag.kids
    )


def _inside(cell: PlainCell | Tag) -> tuple[Kid, ...]:
    return cell.kids if isinstance(cell, Tag) else (int(cell),)
