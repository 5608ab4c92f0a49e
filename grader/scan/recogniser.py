"""Reading a line of writing with PP-OCRv6, whose Apache-2.0 weights come in the `rapidocr` package.

It is never told what the right answer is.
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import onnxruntime

from grader.errors import GraderError
from grader.scan.ink import Pixels
from grader.scan.model import INSTALL

_WEIGHTS = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _WIDEST = 48, 1600
# In a box for a number, each of these can only be the character before it.
_LOOKALIKES = {
    "0": "OoОо〇°",
    "1": "lI|",
    "2": "Zz",
    "5": "Ss",
    "6": "b",
    "9": "gq",
    "-": "−–—一_~",
    ".": ",，·、。．•",
    "(": "（",
    ")": "）",
}
_COMMAS = ",，"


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
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    characters = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    return _Model(session, characters, {each: number for number, each in enumerate(characters)})


def read_line(ink: Pixels, stretch: float, is_numeric: bool) -> tuple[Line, Pixels]:
    """`ink` is from 0 to 1. Also returns the chance of each character at each step, for `chance_of`."""
    model = _model()
    width = min(_WIDEST, max(_HEIGHT, round(ink.shape[1] * _HEIGHT / ink.shape[0] * stretch)))
    method = cv2.INTER_AREA if len(ink) > _HEIGHT else cv2.INTER_CUBIC
    line = 1 - 2 * np.clip(cv2.resize(ink, (width, _HEIGHT), interpolation=method), 0, 1)
    steps = model.session.run(None, {"x": np.tile(line.astype(np.float32), (1, 3, 1, 1))})[0][0]
    is_comma = steps[:, _numbers_of(_COMMAS)].sum(axis=1) > steps[:, _numbers_of(".·、。．•")].sum(axis=1)
    if is_numeric:
        for meant, others in (*_LOOKALIKES.items(), ("", " ")):
            steps[:, model.numbers[meant]] += steps[:, _numbers_of(others)].sum(axis=1)
            steps[:, _numbers_of(others)] = 0
    text = ""
    for number, run in groupby(enumerate(steps.argmax(axis=1)), key=lambda pair: pair[1]):
        character, first = model.characters[number], next(run)[0]
        text += "," if is_numeric and character == "." and is_comma[first] else character
    return Line(text.strip(), chance_of(text, steps, is_numeric)), steps


def _numbers_of(characters: str) -> list[int]:
    return [number for each in characters if (number := _model().numbers.get(each))]


def chance_of(text: str, steps: Pixels, is_numeric: bool) -> float:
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
