"""One spelling for the many characters, and the LaTeX, that mean the same in an answer."""

import re
import unicodedata

MAX_LENGTH = 200  # of an answer that is read at all

_SUPERSCRIPTS = re.compile("[⁺⁻⁰¹²³⁴-⁹ⁿ]+")
_SUBSCRIPTS = re.compile("[₀-ₜᵢ-ᵪⱼ]+")
_FRACTION_SIGN = re.compile(r"(\d*) ?([¼-¾⅐-⅞])")
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―", "-")
    | dict.fromkeys("×⋅∙∗·✕", "*")
    | dict.fromkeys("÷⁄∕⌟┘", "/")
    | dict.fromkeys("≈≃≅≐", "=")
    | dict.fromkeys("’‘′`", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("ᴇ⏨", "E")
    | dict.fromkeys("≤⩽≦", "<=")
    | dict.fromkeys("≥⩾≧", ">=")
    | {"≪": "<", "≫": ">", "≠": "!=", "∑": "Σ", "∏": "Π", "٫": ".", "٬": ",", "\u0305": "\u0304"}
)
_MATHS = re.compile(r"(?<!\\)\$\$?((?:\\.|[^$\\])+)\$\$?(?!\d)")
_LAYOUT = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|(?:no)?limits|(?:display|text)style)(?![a-zA-Z])|\\[][()!]")
_SPACE = re.compile(r"\\(?:[,;: ]|q?quad)")
_STYLED = re.compile(r"\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it|sf)|operatorname|boxed) ?\{((?:[^{}]|\{[^{}]*\})*)\}")
_COMMANDS = {
    "cdot": "*",
    "times": "*",
    "div": "/",
    "approx": "=",
    "simeq": "=",
    "lt": "<",
    "gt": ">",
    "ll": "<",
    "le": "<=",
    "leq": "<=",
    "leqslant": "<=",
    "ge": ">=",
    "geq": ">=",
    "geqslant": ">=",
    "ne": "!=",
    "neq": "!=",
    "sum": "Σ",
    "Sigma": "Σ",
    "prod": "Π",
    "Pi": "Π",
    "lvert": "|",
    "rvert": "|",
    "dfrac": r"\frac",
    "tfrac": r"\frac",
    "%": "%",
    "$": "$",
    "{": "(",
    "}": ")",
}


def normalized(text: str) -> str:
    """For example, `$1{,}6 \\times 10^{−3}$` becomes `1,6 * 10^{-3}`, and `xᵢ²` becomes `x_i^(2)`."""
    if not text.isascii():
        text = _in_plain_characters(text)
    if "\\" in text or "$" in text or "{" in text:
        text = _without_layout(text)
    return " ".join(text.translate(_SIGNS).split()).lstrip("'").strip('" ')


def _in_plain_characters(text: str) -> str:
    text = re.sub(r"^(\W?\d+)·(\d+)$", r"\1.\2", text.strip())  # a raised decimal point
    text = re.sub(r"(^|[ᴇeE=] ?)⁻(?=[0-9.])", r"\1-", text)  # a calculator's raised minus
    # Unicode normalization alone would make 10³ into 103, and 1½ into 11/2.
    text = _SUPERSCRIPTS.sub(lambda found: f"^({found[0]})", text)
    text = _SUBSCRIPTS.sub(lambda found: f"_{found[0]}", text)
    text = _FRACTION_SIGN.sub(lambda found: f"({found[1]}+{found[2]})" if found[1] else f" ({found[2]})", text)
    text = "".join("?" if _is_ornament(each) else each for each in text)
    text = unicodedata.normalize("NFKC", text.replace("º", "°"))
    return "".join(str(unicodedata.decimal(each, each)) for each in text if unicodedata.category(each) != "Cf")


def _is_ornament(character: str) -> bool:
    """A digit in a ring, or the like, which is no digit of the number beside it."""
    return "\u2460" <= character <= "\u24ff"


def _without_layout(text: str) -> str:
    text = _MATHS.sub(r"\1", text)
    text = _SPACE.sub(" ", _LAYOUT.sub("", text))
    text = _STYLED.sub(r" \1", text.replace("{,}", ","))
    return re.sub(r"\\([a-zA-Z]+|[%${}])", lambda found: _COMMANDS.get(found[1], found[0]), text)
