"""One student's answers as lines of text, typed online text, YAML or JSON. Numbers stay as typed."""

import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser

from grader.errors import GraderError
from grader.exchange import limits
from grader.exchange.columns import find_roles
from grader.exchange.submissions.entries import Entry, read_entries
from grader.exchange.submissions.model import Item, ReadOptions, Upload
from grader.exchange.submissions.questions import Questions, looks_like_question
from grader.exchange.tables import read_text

SUFFIXES = {".json", ".yaml", ".yml", ".html", ".htm"}

_MOST_ENTRIES = 5000
_BULLET = re.compile(r"^[-*•]\s+")
_SEPARATOR = re.compile(r"^\s*(?:[:=,;]|\.(?=\s)|[-–—](?=\s+[^\d\s.]))?\s*")
_TITLE_BEFORE_NUMBER = re.compile(r"^\s+[^\W\d][^:]*:\s*(?=[-+−]?[.,]?\d\S*$)")
_KEY_AND_VALUE = re.compile(r"([^:=,;\t]{1,60})[:=,;\t](.*)")
_QUOTES = re.compile(r"""^(["'])(.*)\1$""")


def read_answer_file(upload: Upload, questions: Questions, options: ReadOptions) -> Iterator[Item]:
    limits.check_size(upload.source, len(upload.content), limits.ANSWER_FILE_BYTES)
    text = read_text(upload.content, upload.source)
    if upload.suffix in (".html", ".htm"):
        text = _VisibleText.of(text)
    entries = None
    if upload.suffix == ".json" or text.lstrip().startswith("{"):
        entries = _json_entries(text, upload.source)
    elif upload.suffix in (".yaml", ".yml"):
        entries = _yaml_entries(text, upload.source)
    if entries is None:
        entries = _line_entries(text, questions, options)
    else:
        entries = [(_shortest_key(key, questions), answer) for key, answer in entries]
    advice = (
        f"no answers were found. Name each question like {questions.example}: "
        "before a colon at the start of a line, or in the header of a table beside student_id"
    )
    return read_entries(entries, upload, upload.identity, questions, options, if_empty=advice)


def _line_entries(text: str, questions: Questions, options: ReadOptions) -> list[Entry]:
    entries: list[Entry] = []
    answering = False
    for raw in text.splitlines():
        line = _BULLET.sub("", raw.strip())
        if not line or line.startswith(("#", "---")):
            continue
        pair = _KEY_AND_VALUE.match(line)
        if found := questions.split(line):
            name, rest = found
            answer = _SEPARATOR.sub("", _TITLE_BEFORE_NUMBER.sub("", rest))
            entries.append((name, _QUOTES.sub(r"\2", answer)))
            answering = True
        elif pair and find_roles([pair[1]], options.columns).keys() - {"question", "answer"}:
            entries.append((pair[1], _QUOTES.sub(r"\2", pair[2].strip())))
        elif pair and looks_like_question(line) and re.search(r"[^\W\d]", pair[1]):
            entries.append(("", line))
        elif answering and entries[-1][0] and (raw[0].isspace() or not entries[-1][1]):
            entries[-1] = (entries[-1][0], f"{entries[-1][1]}\n{line}")
        elif answering:
            entries.append(("", line))
    return entries


def _shortest_key(key: str, questions: Questions) -> str:
    """`answers.line.b1` is `line.b1`, and `student.id` is `id`."""
    parts = key.split(".")
    endings = (".".join(parts[start:]) for start in range(len(parts)))
    return next((ending for ending in endings if questions.find(ending)), key)


class _Pairs(list[tuple[object, object]]):
    """A mapping that keeps repeated keys, so that they can be noticed."""


def _flatten(node: object, key: str = "") -> Iterator[Entry]:
    if isinstance(node, _Pairs):
        fields = {str(name).casefold(): item for name, item in node}
        if fields.keys() == {"question", "answer"}:
            node = _Pairs([(fields["question"], fields["answer"])])
        for name, item in node:
            yield from _flatten(item, f"{key}.{name}" if key else str(name))
    elif isinstance(node, list) and any(isinstance(item, list) for item in node):
        for item in node:
            yield from _flatten(item, key)
    else:
        yield key, "" if node is None else ", ".join(map(str, node)) if isinstance(node, list) else str(node)


def _json_entries(text: str, source: str) -> list[Entry]:
    try:
        tree = json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_Pairs)
        return list(_flatten(tree))
    except json.JSONDecodeError as error:
        # Trailing commas, single quotes and bare keys are all YAML.
        if entries := _yaml_entries(text, source):
            return entries
        raise GraderError(f"{source}, line {error.lineno}: this is not JSON ({error.msg}). Correct it.") from error
    except RecursionError as error:
        raise GraderError(f"{source} is nested too deeply to be a file of answers.") from error


def _yaml_entries(text: str, source: str) -> list[Entry] | None:
    """None where the text is no YAML mapping, as "1a:2.5" is not."""
    import yaml

    # An alias can repeat a node without end, so the nodes are counted as they are visited.
    visits = iter(range(_MOST_ENTRIES))

    def plain(node: yaml.Node) -> object:
        if next(visits, None) is None:
            raise GraderError(f"{source} has over {_MOST_ENTRIES:,} entries, too many for one student's answers.")
        if isinstance(node, yaml.MappingNode):
            return _Pairs((plain(key), plain(item)) for key, item in node.value)
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        return None if node.tag.endswith(":null") else node.value

    try:
        documents = [plain(node) for node in yaml.compose_all(text, yaml.SafeLoader)]
    except (yaml.YAMLError, RecursionError):
        return None
    entries = list(_flatten(documents))
    return entries if any(key for key, _ in entries) else None


class _VisibleText(HTMLParser):
    _BREAKS = frozenset(("p", "br", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4"))
    _HIDDEN = frozenset(("script", "style", "title"))

    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._open = ""

    @classmethod
    def of(cls, html: str) -> str:
        parser = cls()
        try:
            parser.feed(html)
            parser.close()
        except AssertionError:  # how html.parser refuses a malformed declaration
            return ""
        return "\n".join(line.strip() for line in "".join(parser._pieces).splitlines())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open = tag
        # Without the caret, 10<sup>3</sup> would be read as 103.
        self._pieces.append("\n" if tag in self._BREAKS else {"sup": "^", "td": " "}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._open = ""
        self._pieces.append("\n" if tag in self._BREAKS else "")

    def handle_data(self, data: str) -> None:
        if self._open not in self._HIDDEN:
            self._pieces.append(data if data.strip() else " ")
