"""A key as plain text, for a terminal."""

from collections.abc import Iterable, Iterator

from grader.content import Block, Equation, Prose, Table
from grader.formula.plain import plain, plain_markdown
from grader.render.pages import Paper


def key_as_text(key: Paper) -> str:
    lines = [f"Student {key.student.id}"]
    for problem in key.problems:
        lines += ["", f"Problem {problem.number}  {problem.title}".strip(), *_lines(problem.text, "")]
        for part in problem.parts:
            assert part.solution
            lines += [
                "",
                f"{part.asked.label}) {plain_markdown(part.asked.prompt)}",
                *_lines(part.solution.steps, "    "),
            ]
            accepted = f"  (accepted: {part.solution.accepted})" if part.solution.accepted else ""
            lines.append(f"    Answer: {plain_markdown(part.solution.answer)}{accepted}")
            lines += _lines(part.solution.closing, "")
    return "\n".join(lines)


def as_markdown(blocks: Iterable[Block]) -> str:
    """Plots are left out."""
    paragraphs = []
    for block in blocks:
        if isinstance(block, Prose):
            paragraphs.append(block.markdown.strip())
        elif isinstance(block, Table):
            rows = (block.header, ("---",) * len(block.header), *block.rows)
            paragraphs.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(paragraphs)


def _lines(blocks: Iterable[Block], indent: str) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Prose):
            yield indent + plain_markdown(block.markdown)
        elif isinstance(block, Equation):
            yield f"{indent}    {plain(block.latex)}"
        elif isinstance(block, Table):
            rows = [list(map(plain_markdown, row)) for row in (block.header, *block.rows, block.footer) if row]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            for row in rows:
                yield f"{indent}    " + "  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))
