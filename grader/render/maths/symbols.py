"""Which character a command stands for, and how it is spaced."""

import unicodedata
from functools import lru_cache

from latex2mathml.symbols_parser import convert_symbol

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
# Unicode puts all signs in one category. Those that are not named here, and all arrows, are relations.
_SIGNS = {
    BINARY: "+±×÷·†‡•⁄−∓∔∕∖∗∘∙∧∨∩∪∸≀⊌⊍⊎⊓⊔⊕⊖⊗⊘⊙⊚⊛⊜⊝⊞⊟⊠⊡⊺⊻⊼⊽⋄⋅⋆⋇⋉⋊⋋⋌⋎⋏⋒⋓▷◁△▽○⧵⨯⨿",
    OPERATOR: "∏∐∑∫∬∭∮∯∰∱∲∳⋀⋁⋂⋃⨀⨁⨂⨃⨄⨅⨆⨉⨌",
    ORDINARY: "|~¬℘∀∁∂∃∄∅∆∇∎∞∟∠∡∢∴∵⊤⊥⋯◻◼♯",
    OPEN: "⌜⌞",
    CLOSE: "⌝⌟",
}
_CATEGORIES = {"Sm": RELATION, "Ps": OPEN, "Pe": CLOSE}
# Where amsmath differs from latex2mathml, or has a name that it lacks: name, then character.
_AMSMATH = {
    ORDINARY: r"""| | \vert | \| ‖ \Vert ‖ . . / / ! ! ? ? \% % \$ $ \# # \& & \_ _ \prime ′ \backslash \
        \epsilon ϵ \varepsilon ε \phi ϕ \varphi φ \partial ∂ \emptyset ∅ \hbar ℏ \vdots ⋮ \ddots ⋱ \degree °
        \square □ \Box □ \triangle △ \blacksquare ◼ \muup μ""",
    BINARY: r"- − * ∗ \ast ∗ \slash ∕ \cdot ⋅ \setminus ∖ \bullet ∙ \dagger †",
    RELATION: r""": ∶ \le ≤ \ge ≥ \ne ≠ \sim ∼ \to → \gets ← \iff ⟺ \implies ⟹ \impliedby ⟸ \perp ⟂
        \coloneqq ≔ \therefore ∴ \because ∵""",
    OPEN: r"\{ { \lbrace { \lvert | \lVert ‖ \langle ⟨",
    CLOSE: r"\} } \rbrace } \rvert | \rVert ‖ \rangle ⟩",
    PUNCTUATION: r", , ; ; \colon :",
    INNER: r"\dots … \ldots … \dotsc … \dotso … \cdots ⋯ \dotsb ⋯ \dotsm ⋯",
}


_AMSMATH_SYMBOLS = {
    name: (character, kind)
    for kind, pairs in _AMSMATH.items()
    for name, character in zip(pairs.split()[::2], pairs.split()[1::2], strict=True)
}


@lru_cache(maxsize=2048)
def symbol(token: str) -> tuple[str, str] | None:
    """Character and kind, for a command or a character. None for anything else."""
    if token in _AMSMATH_SYMBOLS:
        return _AMSMATH_SYMBOLS[token]
    if len(token) == 1:
        return token, _kind(token)
    code = convert_symbol(token) if token.startswith("\\") else None
    character = chr(int(code, 16)) if code else ""
    # An accent or a brace is no symbol by itself: it takes an argument.
    if not character or unicodedata.category(character)[0] in "MZ" or "⎴" <= character <= "⏡":
        return None
    return character, _kind(character)


def _kind(character: str) -> str:
    for kind, characters in _SIGNS.items():
        if character in characters:
            return kind
    if "←" <= character <= "⇿" or character in "⌢⌣":
        return RELATION
    return ORDINARY if character >= "𝐀" else _CATEGORIES.get(unicodedata.category(character), ORDINARY)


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
