"""Taking off what software, and people, put around a number without changing it."""

import re
from collections.abc import Collection

from grader.formula.parser import NUMBER
from grader.marking.characters import normalized

_COMMAND = re.compile(r"^(?:> +[A-Za-z]|>>> |In \[\d+\]:).*\n", re.MULTILINE)
_OUTPUT_MARK = re.compile(r"^ *(?:## |#> |Out ?\[\d+\]:)", re.MULTILINE)
_NAME_ABOVE = re.compile(r"\s*(\(Intercept\)|[A-Za-z][\w.]*) *\r?\n\s*(\S+)\s*")
_ONE_VALUE = rf"(?:< ?)?[-+]?{NUMBER}"
_PRINTED = (
    re.compile(rf"(?:\[\[1\]\] )?(?:\[1\]|\[,1\] \[1,\]) \"?({_ONE_VALUE}|-?\d+,\d+)"),  # R
    re.compile(rf"\S+ ({_ONE_VALUE}) (?:Name: [^,]+, )?dtype: \w+"),  # pandas
    re.compile(rf"\[+ ?({_ONE_VALUE}) ?\]+"),
    re.compile(
        r"(?:np\.|numpy\.)?(?:float\d*|int\d*|array|matrix|tensor|Decimal|mpf|c)"
        rf"\([\[' ]*({_ONE_VALUE})[\]' ]*(?:, ?dtype=\w+)?\)"
    ),
)
_STARS = re.compile(r"(?<=\d)(?: ?\*{1,3}| \.)$")
_ROUNDING_NOTE = re.compile(
    r" ?\(?(?:(?:to )?(?<![\d.,])\d ?(?:d\.? ?p|s\.? ?f|decimals?(?: places?)?|sig\.? figs?)|approx|rounded)\.?\)?$"
)
_ABOUT = re.compile(r"^(?:~ ?|(?:about|approx\.?|approximately|roughly|ca\.) )", re.IGNORECASE)
_SOFTWARE_P_VALUE = re.compile(r"^(?:Pr ?\( ?> ?\|?\w+\|?\)|P(?:rob)? ?> ?(?:\|[tz]\||F\b|chi2)|Sig\b\.?)")
# A bare word before a number is dropped only if it is known to name one.
_STATISTIC = re.compile(
    r"(?:the )?(?:slope|\(?intercept\)?|estimate|coef(?:ficient)?|mean|median|variance|sd|se|df|answer|ans"
    r"|p[- .]?val(?:ue)?|r-squared|[a-df-z]|[a-z]_?\d)(?: is)?",
    re.IGNORECASE,
)
# Before = or a colon any name will do, unless it plainly says something of the number.
_QUALIFIER = re.compile(
    r"\b(?:not|no|or|than|less|more|under|over|below|above|least|most|neg(?:ative)?|minus|half|twice"
    r"|(?:hundred|thousand|[mb]illion)(?:th)?s?)\b",
    re.IGNORECASE,
)


def cleaned(text: str) -> str:
    """Normalized, and without a console's prompts. R prints a value's name above it, which becomes a label."""
    if "\n" in text or "#" in text or "Out" in text:
        text = _OUTPUT_MARK.sub("", _COMMAND.sub("", text))
        if named := _NAME_ABOVE.fullmatch(text):
            text = f"{named[1].strip('()')} = {named[2]}"
    return _SOFTWARE_P_VALUE.sub("p", normalized(text))


def bare(text: str, names: Collection[str] = ()) -> str:
    """`np.float64(1.6)`, `[1] 1.6`, `slope 1.6` and `1.6 ***` all give `1.6`."""
    text = _ABOUT.sub("", text.strip().rstrip(";"))
    text = _STARS.sub("", _ROUNDING_NOTE.sub("", text))
    text = re.sub(r"(?<=[^\d .])\.$", "", re.sub(r"(\.\d+)\.$", r"\1", text))  # a full stop
    for pattern in _PRINTED:
        if printed := pattern.fullmatch(text):
            return printed[1]
    name, _, value = text.rpartition(" ")
    is_name = _STATISTIC.fullmatch(name) or (name in names and name not in ("pi", "e") and is_label(name))
    return value if is_name and re.fullmatch(_ONE_VALUE, value) else text


def is_label(text: str) -> bool:
    """Whether it only says what the number is, as `slope`, `t(10)`, `P(X > 3)` and `Sxy/Sxx` do."""
    outside = re.sub(r"\([^()]*\)|\{[^{}]*\}|^9\d ?% ", "", text.replace("(Intercept)", "b0")).strip()
    has_number = re.search(r"[ ,;]-?[\d.]*\d[ ,;]+[^\W\d]|[ ,;]-?\d*[.,]\d", outside)
    starts_as_name = re.match(r"[^\W\d]|[\\^]", outside)
    return not text or bool(
        starts_as_name and not (has_number or re.search("[<>!]", outside) or _QUALIFIER.search(text))
    )
