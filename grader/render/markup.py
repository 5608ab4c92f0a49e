"""Markdown and blocks as HTML, with the caller deciding how maths, images and plots appear."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.content import Block, Equation, Plot, Prose, Table
from grader.phrases import Phrases
from grader.render.fonts import BOLD, BOLD_ITALIC, ITALIC, NUMBER, REGULAR
from grader.render.maths import Speech

_FACES = {(False, False): REGULAR, (True, False): BOLD, (False, True): ITALIC, (True, True): BOLD_ITALIC}
_BOLD_TAGS = ("strong", "th", "h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Hooks:
    maths: Callable[[str, bool], str]  # LaTeX and whether it is displayed, to HTML
    image: Callable[[str], str]  # the address as written, to the one to use
    text: Callable[[str, str], str] = lambda text, face: escape(text, quote=False)
    describe_image: Callable[[str], str] = str  # the Markdown between its brackets, to plain words


class Span(NamedTuple):
    kind: Literal["text", "maths", "other"]
    content: str
    face: str


def _mark_faces(tokens: Iterable[Token], bold: int = 0) -> None:
    italic = 0
    for token in tokens:
        bold += token.nesting * (token.tag in _BOLD_TAGS)
        italic += token.nesting * (token.tag == "em")
        token.meta["face"] = _FACES[bold > 0, italic > 0]
        _mark_faces(token.children or (), bold)


def _leaf(renderer: RendererHTML, tokens: Sequence[Token], place: int, options: object, env: Any) -> str:
    token = tokens[place]
    hooks: Hooks = env["hooks"]
    if token.type == "text":
        return hooks.text(token.content, token.meta["face"])
    if token.type == "image":
        address = escape(hooks.image(str(token.attrs["src"])))
        description = hooks.describe_image(token.content)
        return f'<img src="{address}" alt="{escape(description)}">'
    maths = hooks.maths(token.content.strip(), token.type != "math_inline")
    return f"<p>{maths}</p>\n" if token.block else maths


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, double_inline=True)
for _type in ("text", "image", "math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_type, _leaf)


def markdown_html(markdown: str, hooks: Hooks, inline: bool = False) -> str:
    tokens = _MARKDOWN.parseInline(markdown) if inline else _MARKDOWN.parse(markdown)
    _mark_faces(tokens)
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {"hooks": hooks}))


def spans(markdown: str) -> list[Span]:
    """Inline Markdown as stretches of text and of maths."""
    return _spans(_MARKDOWN.parseInline(markdown)[0].children or [])


def paragraph_spans(markdown: str) -> list[Span] | None:
    """The same for Markdown that is one paragraph, and None for any other."""
    tokens = _MARKDOWN.parse(markdown)
    is_paragraph = len(tokens) == 3 and tokens[0].type == "paragraph_open"
    return _spans(tokens[1].children or []) if is_paragraph else None


def _spans(tokens: list[Token]) -> list[Span]:
    _mark_faces(tokens)
    kinds: dict[str, Literal["text", "maths"]] = {"text": "text", "softbreak": "text", "math_inline": "maths"}
    return [
        Span(kinds.get(token.type, "other"), " " if token.type == "softbreak" else token.content, token.meta["face"])
        for token in tokens
        if token.tag not in ("strong", "em")
    ]


def spoken(markdown: str, speech: Speech) -> str:
    """Markdown as plain words, for where a screen reader is given no tags."""
    words = []
    for block in _MARKDOWN.parse(markdown):
        for token in block.children or [block]:
            if token.type.startswith("math"):
                words.append(f" {speech.of(token.content)} " if token.block else speech.of(token.content))
            elif token.type == "image":
                words.append(spoken(token.content, speech))
            else:
                words.append(" " if token.block or token.type.endswith("break") else token.content)
        words.append(" ")
    return " ".join("".join(words).split())


def split_prose(prose: Prose) -> list[Block]:
    """Each outermost paragraph, list, table and equation as a block of its own."""
    references: dict[str, Any] = {}
    tokens = _MARKDOWN.parse(prose.markdown, references)
    if references.get("references"):  # A link's address may be defined in another paragraph.
        return [prose]
    lines = prose.markdown.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    blocks: list[Block] = []
    for place, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "math_block":
            blocks.append(Equation(token.content.strip()))
        elif token.type == "table_open":
            blocks.append(_table(tokens[place:]))
        else:
            blocks.append(Prose("\n".join(lines[token.map[0] : token.map[1]])))
    return blocks


def _table(tokens: list[Token]) -> Table:
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return Table(tuple(rows[0]), tuple(map(tuple, rows[1:])))


def to_html(
    blocks: Iterable[Block],
    say: Phrases,
    maths: Callable[[str, bool], str],
    image: Callable[[str], str],
    plot: Callable[[Plot], str],
) -> str:
    """`maths(latex, displayed)` and `plot(plot)` return HTML, and `image(path)` an address.

    The LaTeX that `maths` is given already has the decimal mark.
    """

    def marked(latex: str, displayed: bool) -> str:
        if say.decimal_mark != ".":
            latex = NUMBER.sub(lambda number: number[0].replace(".", f"{{{say.decimal_mark}}}"), latex)
        return maths(latex, displayed)

    hooks = Hooks(marked, image)

    def section(name: str, rows: Iterable[tuple[str, ...]], tag: str) -> str:
        lines = ["".join(cell(text, tag) for text in row) for row in rows if row]
        return f"<{name}>{''.join(f'<tr>{line}</tr>' for line in lines)}</{name}>" if lines else ""

    def cell(text: str, tag: str) -> str:
        if NUMBER.fullmatch(text):
            return f'<{tag} style="text-align:right">{escape(say.number(text))}</{tag}>'
        return f"<{tag}>{markdown_html(text, hooks, inline=True)}</{tag}>"

    def html(block: Block) -> str:
        match block:
            case Prose(markdown):
                return markdown_html(markdown, hooks)
            case Equation(latex):
                return f"<p>{marked(latex, True)}</p>\n"
            case Table(header, rows, footer):
                parts = section("thead", [header], "th"), section("tbody", rows, "td")
                return f"<table>{''.join(parts)}{section('tfoot', [footer], 'td')}</table>\n"
            case Plot():
                return f"<p>{plot(block)}</p>\n"

    return "".join(map(html, blocks))
