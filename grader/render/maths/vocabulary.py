"""What signs are called aloud. Each name stands in a call of `say`, where `grader phrases` finds it."""

from grader.phrases import Phrases


def symbol_names(say: Phrases) -> dict[str, str]:
    """By character or by command. Any other sign goes by its name in Unicode."""
    return {
        "=": say("equals"),
        "+": say("plus"),
        "−": say("minus"),
        "±": say("plus or minus"),
        "∓": say("minus or plus"),
        "×": say("times"),
        "⋅": say("times"),
        "·": say("times"),
        "∗": say("star"),
        "/": say("divided by"),
        "÷": say("divided by"),
        "<": say("is less than"),
        ">": say("is greater than"),
        "≤": say("is at most"),
        "≥": say("is at least"),
        "≠": say("is not equal to"),
        "≈": say("is approximately"),
        "∼": say("is distributed as"),
        "∝": say("is proportional to"),
        "≡": say("is identical to"),
        "∈": say("in"),
        "∉": say("not in"),
        "∣": say("given"),
        "→": say("tends to"),
        "⇒": say("implies"),
        "⟹": say("implies"),
        "⇔": say("if and only if"),
        "⟺": say("if and only if"),
        "∞": say("infinity"),
        "∂": say("partial"),
        "ℓ": say("script l"),
        "!": say("factorial"),
        "%": say("percent"),
        "…": say("and so on"),
        "⋯": say("and so on"),
        "'": say("prime"),
        "′": say("prime"),
        "(": say("open parenthesis"),
        ")": say("close parenthesis"),
        "[": say("open bracket"),
        "]": say("close bracket"),
        "{": say("open brace"),
        "}": say("close brace"),
        "∶": say("colon"),
        r"\ln": say("natural log"),
        r"\not": say("not"),
        "|": say("vertical bar"),
    }


def accent_names(say: Phrases) -> dict[str, str]:
    return {
        r"\hat": say("hat"),
        r"\widehat": say("hat"),
        r"\tilde": say("tilde"),
        r"\widetilde": say("tilde"),
        r"\bar": say("bar"),
        r"\overline": say("bar"),
        r"\underline": say("underlined"),
        r"\dot": say("dot"),
        r"\ddot": say("double dot"),
        r"\check": say("check"),
        r"\breve": say("breve"),
        r"\acute": say("acute"),
        r"\grave": say("grave"),
        r"\mathring": say("ring"),
        r"\vec": say("vector"),
        r"\overrightarrow": say("vector"),
    }


def operator_names(say: Phrases) -> dict[str, str]:
    """Those whose scripts are limits."""
    return {
        r"\sum": say("the sum"),
        r"\prod": say("the product"),
        r"\int": say("the integral"),
        r"\iint": say("the double integral"),
        r"\lim": say("the limit"),
        r"\bigcup": say("the union"),
        r"\bigcap": say("the intersection"),
    }
