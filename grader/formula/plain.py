"""LaTeX as ordinary text, for a terminal or a web form's question title."""

import re
import unicodedata

_SIGNS = {
    "cdot": "×", "times": "×", "approx": "≈", "le": "≤", "ge": "≥", "ne": "≠", "pm": "±", "sum": "Σ",
    "prod": "Π", "partial": "∂", "ell": "ℓ", "infty": "∞", "dots": "…", "ldots": "…", "sim": "~",
    "Rightarrow": "⇒", "iff": "⇔", "int": "∫", "quad": " ", "qquad": " ", "left": "", "right": "",
    "lambda": "λ", "varepsilon": "ε", "mid": "|",
}  # fmt: skip
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303", "widehat": "\u0302"}
_STYLES = ("mathrm", "mathbf", "mathsf", "boldsymbol", "text", "operatorname")
_GROUP = r"\s*(\{[^{}]*\}|[^\s{}\\])"


def _word(command: re.Match[str]) -> str:
    name = command[1]
    if name in _SIGNS:
        return _SIGNS[name]
    if name in ("frac", "binom", "sqrt", "begin", "end", *_ACCENTS, *_STYLES):
        return command[0]
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}")
    except KeyError:
        return name


def _bare(group: str) -> str:
    return group.strip("{}").strip()


def _held(group: str) -> str:
    text = _bare(group)
    return text if re.fullmatch(r"[\w.'\u0300-\u036f]+", text) else f"({text})"


def plain(latex: str) -> str:
    text = re.sub(r"\\([A-Za-z]+)", _word, re.sub(r"\\[,;! ]", " ", latex.replace("\\\\", "; ")))
    previous = None
    while text != previous:  # innermost groups first
        previous = text
        text = re.sub(rf"\\({'|'.join(_STYLES)}){_GROUP}", lambda found: _bare(found[2]), text)
        text = re.sub(rf"\\({'|'.join(_ACCENTS)}){_GROUP}", lambda it: _held(it[2]) + _ACCENTS[it[1]], text)
        text = re.sub(r"([_^])(\{[^{}]*\})", lambda found: found[1] + _held(found[2]), text)
        text = re.sub(rf"\\binom{_GROUP}{_GROUP}", lambda it: f"C({_bare(it[1])}, {_bare(it[2])})", text)
        text = re.sub(rf"\\sqrt{_GROUP}", lambda found: "√" + _held(found[1]), text)
        text = re.sub(rf"\\frac{_GROUP}{_GROUP}", lambda it: f"{_held(it[1])}/{_held(it[2])}", text)
    text = re.sub(r"\\(begin|end)\{\w+\}", lambda found: "[" if found[1] == "begin" else "]", text)
    return " ".join(re.sub(r"[{}\\]", "", text.replace("&", " ")).split())


def plain_markdown(markdown: str) -> str:
    parts = re.split(r"(?<!\\)\$+", markdown)
    words = [plain(part) if place % 2 else re.sub(r"\\(.)|\*+", r"\1", part) for place, part in enumerate(parts)]
    return "".join(words)
