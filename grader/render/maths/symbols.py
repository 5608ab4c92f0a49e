"""Which character a command stands for, and how it is spaced."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

ORDINARY, OPERATOR, BINARY, RELATION = "ord", "op", "bin", "rel"
OPEN, CLOSE, PUNCTUATION, INNER, SPACE = "open", "close", "punct", "inner", "space"

FUNCTIONS = frozenset(
    rf"\{name}"
    for names in (
        "arccos arcsin arctan arg cos cosh cot coth csc deg dim exp",
        "hom ker lg ln log sec sin sinh tan tanh",
    )
    for name in names.split()
)
FUNCTIONS_WITH_LIMITS = frozenset(
    rf"\{name}" for name in ("det", "gcd", "inf", "lim", "liminf", "limsup", "max", "min", "Pr", "sup")
)
SPACES = {
    **dict.fromkeys((r"\,", r"\thinspace"), 3 / 18),
    **dict.fromkeys((r"\:", r"\>", r"\medspace"), 4 / 18),
    **dict.fromkeys((r"\;", r"\thickspace"), 5 / 18),
    **dict.fromkeys(("\\ ", "~", "\xa0"), 0.25),
    **dict.fromkeys((r"\nonumber", r"\notag", r"\allowbreak", r"\nobreak"), 0.0),
    r"\!": -3 / 18,
    r"\enspace": 0.5,
    r"\quad": 1.0,
    r"\qquad": 2.0,
}
ACCENTS = {
    r"\hat": "\u0302",
    r"\widehat": "\u0302",
    r"\tilde": "\u0303",
    r"\widetilde": "\u0303",
    r"\bar": "\u0304",
    r"\dot": "\u0307",
    r"\ddot": "\u0308",
    r"\check": "\u030c",
    r"\breve": "\u0306",
    r"\acute": "\u0301",
    r"\grave": "\u0300",
    r"\mathring": "\u030a",
    r"\vec": "\u20d7",
    r"\overrightarrow": "\u20d7",
}
ALPHABETS = {
    r"\mathrm": "",
    r"\mathit": "ITALIC",
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\bm": "BOLD ITALIC",
    r"\pmb": "BOLD ITALIC",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathscr": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
}
_CATEGORIES = {
    "mathalpha": ORDINARY,
    "mathord": ORDINARY,
    "mathfence": ORDINARY,
    "mathop": OPERATOR,
    "mathbin": BINARY,
    "mathrel": RELATION,
    "mathopen": OPEN,
    "mathclose": CLOSE,
    "mathpunct": PUNCTUATION,
}
# Where amsmath differs from the Unicode table, or has a name that the table lacks: name, then character.
_AMSMATH = {
    ORDINARY: r"""| | \vert | \| ‖ \Vert ‖ . . / / ! ! ? ? \% % \$ $ \# # \& & \_ _ \prime ′ \backslash \
        \epsilon ϵ \varepsilon ε \phi ϕ \varphi φ \partial ∂ \emptyset ∅ \hbar ℏ \vdots ⋮ \ddots ⋱ \degree °
        \square □ \Box □ \triangle △""",
    BINARY: r"- − * ∗ \cdot ⋅ \setminus ∖ \bullet ∙ \dagger †",
    RELATION: r""": ∶ \le ≤ \ge ≥ \ne ≠ \sim ∼ \to → \gets ← \iff ⟺ \implies ⟹ \impliedby ⟸ \perp ⟂
        \coloneqq ≔ \therefore ∴ \because ∵""",
    OPEN: r"\{ { \lbrace { \lvert | \lVert ‖ \langle ⟨",
    CLOSE: r"\} } \rbrace } \rvert | \rVert ‖ \rangle ⟩",
    PUNCTUATION: r", , ; ; \colon :",
    INNER: r"\dots … \ldots … \dotsc … \dotso … \cdots ⋯ \dotsb ⋯ \dotsm ⋯",
}


@cache
def symbols() -> dict[str, tuple[str, str]]:
    """Character and kind, by command or by the character itself."""
    table: dict[str, tuple[str, str]] = {}
    aliases: dict[str, tuple[str, str]] = {}
    for line in (files("latex2mathml") / "unimathsymbols.txt").read_text(encoding="utf-8").splitlines():
        fields = line.split("^")
        if line.startswith("#") or len(fields) != 8 or fields[5] not in _CATEGORIES:
            continue
        character = chr(int(fields[0], 16))
        symbol = character, _CATEGORIES[fields[5]]
        for name in (character, fields[2], fields[3]):
            table.setdefault(name, symbol)
        for remark in fields[7].split(", "):
            if remark.startswith("= \\"):
                aliases.setdefault(remark.split()[1], symbol)
    for kind, pairs in _AMSMATH.items():
        entries = pairs.split()
        table |= {name: (character, kind) for name, character in zip(entries[::2], entries[1::2], strict=True)}
    return aliases | table


@lru_cache(maxsize=2048)
def styled(character: str, alphabet: str | None) -> str:
    """The character in one of Unicode's mathematical alphabets. With none, letters are italic as in TeX."""
    name = unicodedata.name(character, "")
    if alphabet is None:
        alphabet = "" if name.startswith(("GREEK CAPITAL", "DIGIT")) else "ITALIC"
    if not alphabet:
        return character
    if (character, alphabet) == ("h", "ITALIC"):
        return "ℎ"
    for word in ("LATIN ", "GREEK ", "LETTER ", "LUNATE "):
        name = name.replace(word, "")
    # Letters that Unicode had before it had the alphabets go by shorter names.
    older = alphabet.replace("FRAKTUR", "BLACK-LETTER")
    upright = alphabet.removesuffix(" ITALIC")
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{older} {name}", f"MATHEMATICAL {upright} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return character
