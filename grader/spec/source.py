"""YAML read as text with line numbers. No scalar is converted, so `007`, `1e-3` and `no` stay as typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from grader.errors import GraderError
from grader.files import decode

MAX_BYTES = 1_000_000
MAX_VALUES = 300_000
MAX_NESTING = 20

_REMEDIES = {
    "found character '\\t'": "YAML does not allow tabs. Indent with spaces.",
    "found character '`'": "Delete the lines of ``` that came with the pasted text.",
    "escape": "A backslash is special inside double quotes. Put LaTeX in 'single quotes', or after | on its own lines.",
    "mapping values": "If the text holds a colon, put it in quotes; otherwise check the indentation.",
    "but got '['": "Inside { } or [ ], put a formula with square brackets in quotes: value: 'residual[1]'.",
    "but got '?'": "Inside { } or [ ], put text that holds a question mark in quotes.",
    "but got '{'": "Inside { } or [ ], put text that holds braces in quotes.",
}
_WORDED = ("title", "course", "instructions", "text", "prompt", "answer", "message", "label")
_BRACES = "Text that starts with {{ must be in quotes, or after | on its own lines."


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True, order=True)
class Fault:
    place: Place
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.place.file}, line {self.place.line}: {self.field}{': ' * bool(self.field)}{self.message}"


class SpecError(GraderError):
    """Every mistake that was found in a spec."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))

    def __reduce__(self) -> tuple[type["SpecError"], tuple[list[Fault]]]:
        return SpecError, (self.faults,)


class Map(dict[str, Any]):
    places: dict[object, Place]  # of each key, and under None of the whole


class Items(list[Any]):
    places: dict[object, Place]


@dataclass(frozen=True)
class Spot:
    """A position in a spec, which knows its line and where to report a fault."""

    value: Any
    place: Place
    field: str
    faults: list[Fault]

    def __getitem__(self, key: str | int) -> "Spot":
        places = getattr(self.value, "places", {})
        value = self.value[key] if key in places else None
        field = f"{self.field}.{key}".lstrip(".") if isinstance(key, str) else self.field
        return Spot(value, places.get(key, self.place), field, self.faults)

    def named(self, field: str) -> "Spot":
        return Spot(self.value, self.place, field, self.faults)

    def report(self, message: str) -> None:
        self.faults.append(Fault(self.place, self.field, message))


def read_yaml(raw: bytes, file: str, faults: list[Fault]) -> Spot:
    def refuse(line: int, message: str) -> SpecError:
        return SpecError([*faults, Fault(Place(file, line), "", message)])

    if len(raw) > MAX_BYTES:
        raise refuse(1, f"a spec may have at most {MAX_BYTES:,} bytes. Put long data in a CSV file.")
    text = decode(raw)
    if text is None:
        raise refuse(1, "this is not a text file. Save the spec as plain text (UTF-8).")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Text pasted from a web page or a word processor has no-break spaces where YAML needs plain ones.
    text = re.sub(r"^[- \xa0]+|(?<=\w):\xa0", lambda found: found[0].replace("\xa0", " "), text, flags=re.MULTILINE)
    try:
        node = yaml.compose(text, yaml.SafeLoader)
        return Spot(_Reader(text, file, faults).read(node, 0) if node else None, Place(file, 1), "", faults)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        general = "Check the indentation, and that brackets and quotes are closed."
        if error.context_mark and error.context_mark.line + 1 != line:
            general += f" The part that fails starts on line {error.context_mark.line + 1}."
        if re.search(r": +\{\{", text.split("\n")[line - 1]):
            general = _BRACES
        remedy = next((advice for sign, advice in _REMEDIES.items() if sign in str(error.problem)), general)
        raise refuse(line, f"this is not valid YAML ({error.problem}). {remedy}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise refuse(line, "there is a control character here. Delete it, or retype the line.") from None
    except (RecursionError, OverflowError):
        limits = f"at most {MAX_VALUES:,} values, nested {MAX_NESTING} deep, with aliases counted each time"
        raise refuse(1, f"the spec is too large: it may hold {limits}.") from None


class _Reader:
    def __init__(self, text: str, file: str, faults: list[Fault]) -> None:
        self._text, self._file, self._faults = text, file, faults
        self._count = 0

    def _place(self, node: yaml.Node) -> Place:
        return Place(self._file, node.start_mark.line + 1)

    def _typed(self, node: yaml.Node) -> str:
        return self._text[node.start_mark.index : node.end_mark.index]

    def _report(self, node: yaml.Node, message: str) -> None:
        self._faults.append(Fault(self._place(node), "", message))

    def read(self, node: yaml.Node, depth: int) -> Any:
        self._count += 1 + len(node.value) // 100
        if self._count > MAX_VALUES or depth > MAX_NESTING:
            raise OverflowError
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            self._report(node, "YAML tags are not allowed. If this is text that starts with !, put it in quotes.")
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        if (
            re.fullmatch(r"\[ *(-?\d+(,\d+)?, +)+-?\d+(,\d+)? *\]", typed := self._typed(node))
            and len(re.findall(r",\d", typed)) > 1
        ):
            self._report(
                node,
                "every comma here separates two values. Write 1200 or 1.2, and a space after each comma.",
            )
        items = Items(self.read(item, depth + 1) for item in node.value)
        items.places = {place: self._place(item) for place, item in enumerate(node.value)}
        return items

    def _scalar(self, node: yaml.ScalarNode) -> str | None:
        if node.style == '"':
            typed = self._typed(node).replace("\\\\", "")
            if any(re.search(r"\\[a-zA-Z]{2}", maths) for maths in typed.split("$")[1::2]):
                self._report(node, _REMEDIES["escape"])
        return None if node.style is None and node.value in ("", "~", "null") else str(node.value)

    def _check_comment(self, key: str, node: yaml.Node) -> None:
        is_plain = isinstance(node, yaml.ScalarNode) and node.style is None
        if is_plain and key in _WORDED and re.match(r" #\w", self._text[node.end_mark.index : node.end_mark.index + 3]):
            self._report(node, "YAML takes all after ' #' for a comment. Put the text in quotes.")

    def _mapping(self, node: yaml.MappingNode, depth: int) -> Any:
        mapping, own = Map(), set()
        mapping.places = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                self._report(node, _BRACES)
                return ""
            key, value = key_node.value, self.read(value_node, depth + 1)
            if key == "<<" and isinstance(value, Map):
                mapping.update({name: each for name, each in value.items() if name not in own})
                mapping.places = value.places | mapping.places
            elif key in own:
                first = mapping.places[key].line
                self._report(key_node, f"'{key}' is repeated (first on line {first}). Keep one, or rename it.")
            elif node.flow_style and value is None:
                self._report(key_node, f"'{key}' has no value. Inside {{ }}, put text that holds a comma in quotes.")
            else:
                self._check_comment(key, value_node)
                own.add(key)
                mapping[key], mapping.places[key] = value, self._place(key_node)
        return mapping
