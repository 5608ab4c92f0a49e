"""Reading a line of writing with PP-OCRv6, whose Apache-2.0 weights come in the `rapidocr` package.

It is never told what the right answer is.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime

from grader.errors import GraderError
from grader.scan.ink import Pixels
from grader.scan.model import INSTALL

_WEIGHTS = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _WIDEST, _WIDENED = 48, 1600, 1.1
_POINTS, _COMMAS = ".·、。．•", ",，"
# In a box for a number, each of these can only be the character before it.
_LOOKALIKES = {
    "0": "OoОо〇°",
    "1": "lI|",
    "2": "Zz",
    "5": "Ss",
    "6": "b",
    "9": "gq",
    "-": "−–—一_~",
    ".": _COMMAS + _POINTS[1:],
    "": " ",
}
_NUMBER = re.compile(r"-?[0-9]*[.,]?[0-9]+")
_ENOUGH = 0.85  # a first look that is this sure needs no second, and two that reach its square no third
_UNLIKELY = 0.02
_WITH_UNIT = re.compile(r".*[0-9] [a-z]+ ?")  # the g of `3.2 g` is no 9


class Line(NamedTuple):
    text: str
    chance: float  # of exactly this text


class _Model(NamedTuple):
    session: onnxruntime.InferenceSession
    characters: list[str]  # the first stands for no character
    numbers: dict[str, int]


@cache
def _model() -> _Model:
    package = find_spec("rapidocr")  # importing it would load its detector's dependencies, for nothing
    weights = Path(package.origin or "").parent / _WEIGHTS if package else None
    if not (weights and weights.is_file()):
        raise GraderError(f"The recogniser's weights are missing. {INSTALL}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are spread over the cores instead
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # every line has another width
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    characters = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    return _Model(session, characters, {each: number for number, each in enumerate(characters)})


def read_line(looks: Iterable[Pixels], is_numeric: bool) -> Line:
    """The text with the best mean chance over several looks at one line, which disagree where it is unclear.

    Each look is ink from 0 to 1. With `is_numeric`, the likeliest number is preferred unless it is most unlikely.
    """
    seen: list[Pixels] = []
    texts: list[str] = []
    for look in looks:
        steps = _steps(look)
        is_comma = steps[:, _numbers_of(_COMMAS)].sum(axis=1) > steps[:, _numbers_of(_POINTS)].sum(axis=1)
        is_numeric = is_numeric and (bool(seen) or not _WITH_UNIT.fullmatch(_spelled(steps.argmax(axis=1))))
        if is_numeric:
            _merge_lookalikes(steps)
            texts += [_spelled(path, is_comma) for path in (_path_of_digits(steps), steps.argmax(axis=1))]
        else:
            texts.append(_spelled(steps.argmax(axis=1)))
        seen.append(steps)
        if min(_chance(texts[0], each, is_numeric) for each in seen) > _ENOUGH ** len(seen):
            break
    lines = [
        Line(text.strip(), float(np.mean([_chance(text, steps, is_numeric) for steps in seen])))
        for text in dict.fromkeys(texts)
    ]
    numbers = [each for each in lines if is_numeric and _NUMBER.fullmatch(each.text) and each.chance > _UNLIKELY]
    return max(numbers or lines, key=lambda each: each.chance)


def _steps(ink: Pixels) -> Pixels:
    """The chance of each character at each step along the line."""
    width = min(_WIDEST, max(_HEIGHT, round(ink.shape[1] * _HEIGHT / ink.shape[0] * _WIDENED)))
    method = cv2.INTER_AREA if len(ink) > _HEIGHT else cv2.INTER_CUBIC
    line = 1 - 2 * np.clip(cv2.resize(ink, (width, _HEIGHT), interpolation=method), 0, 1)
    steps: Pixels = _model().session.run(None, {"x": np.tile(line.astype(np.float32), (1, 3, 1, 1))})[0][0]
    return steps


def _merge_lookalikes(steps: Pixels) -> None:
    for meant, others in _LOOKALIKES.items():
        steps[:, _model().numbers[meant]] += steps[:, _numbers_of(others)].sum(axis=1)
        steps[:, _numbers_of(others)] = 0


def _path_of_digits(steps: Pixels) -> Pixels:
    """Wherever there is some character, the likeliest that a number may have."""
    allowed = np.array(_numbers_of("0123456789-."))
    return np.where(steps[:, 0] > 0.5, 0, allowed[steps[:, allowed].argmax(axis=1)])


def _spelled(path: Pixels, is_comma: Pixels | None = None) -> str:
    """A character that lasts for several steps is written once."""
    starts = np.flatnonzero(np.diff(path, prepend=0))
    written = ((_model().characters[path[at]], is_comma is not None and is_comma[at]) for at in starts)
    return "".join("," if each == "." and as_comma else each for each, as_comma in written)


def _numbers_of(characters: str) -> list[int]:
    return [number for each in characters if (number := _model().numbers.get(each))]


def _chance(text: str, steps: Pixels, is_numeric: bool) -> float:
    """The sum over all ways of spreading the text over the steps, with gaps between: CTC's forward algorithm."""
    states: Sequence[int] = [0]
    for number in _numbers_of(text.replace(",", ".") if is_numeric else text):
        states = [*states, number, 0]
    may_skip = np.array([at > 1 and each != states[at - 2] for at, each in enumerate(states)])
    reached = np.zeros(len(states) + 2)
    reached[2] = 1
    for step in steps[:, states]:
        reached[2:] = (reached[2:] + reached[1:-1] + reached[:-2] * may_skip) * step
    return float(reached[-2:].sum())
