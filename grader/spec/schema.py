"""The keys that a spec may have. The JSON Schema and the reference tables are generated from these."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
)

from grader.formula.parser import NUMBER
from grader.solvers import METHODS


def _matching(pattern: str, remedy: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text.strip()):
            raise ValueError(remedy)
        return text.strip()

    return AfterValidator(check)


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _bracketed(value: object) -> object:
    """YAML reads [a, b] as a list, and it is the formula of one."""
    is_flat = isinstance(value, list) and all(isinstance(each, str) for each in value)
    return f"[{', '.join(value)}]" if is_flat and isinstance(value, list) else value


def _spelled(spellings: dict[str, str]) -> BeforeValidator:
    """Other words for a key's values."""
    return BeforeValidator(lambda word: spellings.get(word, word) if isinstance(word, str) else word)


def _share(value: object) -> object:
    percent = re.fullmatch(r"(\d+\.?\d*) *%", str(value))
    return Decimal(percent[1]) / 100 if percent else value


def _points(text: str) -> str:
    written = "".join(text.split())
    if (
        not re.fullmatch(r"\+?(\d{1,5}/[1-9]\d{0,3}|\d{1,5}(\.\d{0,4}0*)?|\.\d{1,4})", written)
        or Fraction(written) > 10_000
    ):
        raise ValueError("write a number from 0 to 10000 with up to 4 decimals, or a fraction such as 1/6")
    return str(Fraction(written))


def _signed_points(text: str) -> str:
    written = text.strip().replace("−", "-")
    return str(-Fraction(_points(written[1:]))) if written.startswith("-") else _points(written)


Text = Annotated[str, WithJsonSchema({"type": ["string", "number"]})]
Texts = Annotated[list[Text], BeforeValidator(_listed, json_schema_input_type=Text | list[Text])]
Points = Annotated[Text, AfterValidator(_points)]
Answer = Annotated[str, BeforeValidator(_bracketed), WithJsonSchema({"type": ["string", "number", "array"]})]
Answers = Annotated[list[Answer], BeforeValidator(_listed, json_schema_input_type=Answer | list[Answer])]
QuestionType = Annotated[
    Literal["number", "interval", "choice", "multiple", "formula", "manual"],
    _spelled(dict.fromkeys(["multi", "multiselect", "multi-select", "checkbox", "checkboxes"], "multiple")),
]
Selection = Annotated[Literal["one", "all"], _spelled(dict.fromkeys(["many", "multiple", "several", "any"], "all"))]
Share = Annotated[Decimal, Field(ge=0, le=1, decimal_places=6), BeforeValidator(_share)]
ProblemId = Annotated[Text, _matching(r"\w[\w-]{0,59}", "use letters, digits, _ and - only, up to 60")]
QuestionId = Annotated[
    Text, _matching(r"\w[\w.-]{0,59}", "use letters, digits and _ only, and put a formula under value")
]
Tolerance = Annotated[
    Text, _matching(rf"(?=.{{1,40}}$){NUMBER} *%?", "write an amount such as 0.05, or a share such as 1%")
]
Language = Annotated[Text, _matching(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", "write a code such as en, de or pt-BR")]
Tries = Annotated[Text, _matching(r"[1-9]\d{0,2}|unlimited", "write a number from 1 to 999, or unlimited")]
ItemPoints = Annotated[Text, AfterValidator(_signed_points)]
Penalty = Annotated[Text, _matching(r"(100|\d\d?(\.\d+)?) *%( (per|a) day)?", "write 10%, or 10% per day")]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def _key(description: str, default: Any = None, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


class Credit(Keys):
    correct: Share | None = None
    follow_through: Share | None = None
    imprecise: Share | None = None
    mistake: Share | None = None
    wrong: Share | None = None
    blank: Share | None = None


class Settings(Keys):
    decimals: int | None = _key("Decimal places to ask for", ge=0, le=30)
    tolerance: Tolerance | None = _key("Accept the exact answer plus or minus this: `0.05` or `1%`")
    credit: Credit | None = _key("The share of the points for each verdict, such as `{imprecise: 0.75}`")
    follow_through: bool | None = _key("`false` gives no marks for work that follows from a wrong answer")
    derivations: bool | None = _key("`false` leaves derivations out of keys and feedback")
    data_file: bool | None = _key("`true` gives each student their data as a CSV file too, however short")
    space: int | None = _key("Lines of room for working under each question", ge=0, le=40)
    tries: Tries | None = _key("How often an answer may be handed in online: a number, or `unlimited`")


class OwnMistake(Keys):
    value: Answer = _key("The formula of the wrong method", ...)
    message: Text = _key("What the student is told", ...)
    credit: Share | None = _key("The share of the points that it earns")


def _shape(*shapes: Any) -> WithJsonSchema:
    """Entries that are validated one by one, so that a mistake in one does not hide those in others."""
    return WithJsonSchema({"anyOf": list(shapes)})


_SCALAR = {"type": ["string", "number"]}


def _part(name: str) -> dict[str, str]:
    return {"title": f"#/$defs/{name}"}


class VariableKeys(Keys):
    range: tuple[Text, Text] = _key("`[low, high]`. An end may be `inf`, or a formula such as `max(x)`", ...)
    whole: bool | None = _key("`true` if it takes whole numbers only, as `n`, `m` and `k` do by default")
    sample: bool | None = _key("`true` if it is a column of such values, as `x` is in `sum(x)`")


_WHY = AliasChoices("why", "solution", "explanation", "feedback")


class OptionKeys(Keys):
    when: Annotated[str, _shape(_SCALAR, {"type": "boolean"})] = _key(
        "Its condition: a formula, `true`, `false` or `else`", ..., validation_alias=AliasChoices("when", "if", "value")
    )
    why: Text = _key("A sentence for the key, and for a student who picks it wrongly", "", validation_alias=_WHY)


class QuestionKeys(Settings):
    id: QuestionId = _key("The question's name in files, and its value unless `value` is given", ...)
    value: Answer | None = _key("A formula for the answer, or an interval's two: `[b1_low, b1_high]`")
    prompt: Text | None = _key("Markdown. By default it is made from the quantity")
    points: Points = _key("1 by default. A fraction such as `1/6` stays exact", "1")
    unit: Text = _key("Printed beside the answer box. With `%`, 85.3 and 85.3% are the same", "")
    type: QuestionType | None = _key("`number`, `interval`, `choice`, `multiple`, `formula` or `manual`")
    choices: dict[str, Annotated[Any, _shape(_SCALAR, {"type": "boolean"}, _part("OptionKeys"))]] | None = _key(
        "Each option with its condition, or `else`, or `{when, why}`. In a `choice` the first that holds is right"
    )
    select: Selection | None = _key("`all` is the same as `type: multiple`: every option that holds is right")
    part_credit: bool | None = _key("`false` gives no marks for part of an `interval` or a `multiple`")
    solution: Text | None = _key("Markdown with values, tables and plots, for keys and feedback")
    answer: Text | None = _key("The model answer of a `manual` question")
    rubric: dict[str, ItemPoints] = _key(
        "Items to mark with by hand, each with its points: `{Names the test: 1, No units: -0.5}`", {}, max_length=30
    )
    mistakes: list[OwnMistake] = _key("Wrong methods, each `{value, message, credit}`", [])
    also_accept: Answers = _key("Formulas of other answers that are correct too", [])
    variables: dict[str, Annotated[Any, _shape({"type": "array"}, _part("VariableKeys"))]] = _key(
        "The letters that stay free in a formula answer, each with its range: `{p: [0, 1]}`", {}, max_length=12
    )
    up_to_constant: Annotated[Texts | None, _shape({"type": ["boolean", "string", "array"]})] = _key(
        "`true` lets a formula answer drop terms that are free of the parameters. A list names the parameters"
    )


class DefinitionKeys(Keys):
    value: Text = _key("Its formula", ...)
    also: Texts = _key("Other routes to the same value", [])
    symbol: Text | None = _key("LaTeX. By default it is made from the name")
    label: Text = _key("Its name in prompts and on the key", "")
    why: Text = _key("A sentence above its step on the key. Markdown with values", "", validation_alias=_WHY)
    min: Text | None = _key("The least value it can have. Follow-through never starts below it")
    max: Text | None = _key("The greatest value it can have")


class CsvKeys(Keys):
    file: Text = _key("A CSV file in the spec's folder", ...)
    rows: int | None = _key("Draw so many rows for each student. By default all are used", ge=1)
    columns: dict[str, Text] | None = _key("Names for the columns to use, such as `{x: Speed}`")
    labels: list[Text] = _key("Columns that name groups although they hold numbers, such as `[dose]`", [])


class ProblemKeys(Settings):
    id: ProblemId = _key("The problem's name in files. It also seeds the first draws", ...)
    use: Text | None = _key("A shipped problem's id, or `file.yaml#id`. Other keys override its keys")
    title: Text = _key("Printed after the problem's number", "")
    text: Text = _key("Markdown with `$…$` maths and `{{ … }}` values", ...)
    solution: Text | None = _key("Markdown with values, printed after the last answer in keys and feedback")
    csv: Annotated[Any, _shape(_SCALAR, _part("CsvKeys"))] = _key(
        "Data from a file: its name, or `{file, rows, columns}`"
    )
    data: dict[str, Any] = _key("Numbers, lists and formulas, evaluated in order", {})
    solve: dict[str, Any] = _key(f"A method with its options: `{'`, `'.join(METHODS)}`", {})
    define: dict[str, Annotated[Any, _shape(_SCALAR, _part("DefinitionKeys"))]] = _key("Further quantities", {})
    require: Texts = _key("Conditions. A draw that fails one is drawn again", [])
    ask: list[Annotated[Any, _shape(_SCALAR, _part("QuestionKeys"))]] = _key(
        "The questions: each a quantity's name, or keys", ..., min_length=1, max_length=100
    )


class PoolKeys(Keys):
    pick: int = _key("How many of these each student gets", ..., ge=1)
    of: list[Annotated[Any, _shape(_SCALAR, _part("ProblemKeys"))]] = _key(
        "Problems of equal points", ..., min_length=2, max_length=100, validation_alias=AliasChoices("of", "from")
    )


class DistributionKeys(Keys):
    pdf: Text | None = _key("The density, in `x` and the parameters")
    pmf: Text | dict[str, Text] | None = _key("The mass function, or a table such as `{0: p, 1: 1 - p}`")
    support: tuple[Text, Text] | None = _key("`[low, high]`. An end may be `inf` or a parameter")
    parameters: dict[str, tuple[Text, Text]] = _key("Each parameter with its limits", ..., min_length=1)


class AssignmentKeys(Settings):
    title: Text = _key("Printed on every page", ...)
    seed: Text = _key("Best left out: the first build then draws a secret one. Your own must stay secret too", "")
    problems: list[Annotated[Any, _shape(_SCALAR, _part("ProblemKeys"), _part("PoolKeys"))]] = _key(
        "The problems: each a shipped problem's id, keys, or a pool `{pick, of}`", ..., min_length=1, max_length=100
    )
    course: Text = _key("Printed with the title", "")
    instructions: Text = _key("Markdown, printed before the first problem", "")
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(lambda text: str(text).lower())] = _key(
        "`a4` (the default) or `letter`", "a4"
    )
    due: Text = _key("Printed on the sheet. To mark lateness write `2027-01-15 23:59` and give the zone", "")
    timezone: Text = _key("Such as `Europe/Berlin`: the zone of `due` and of timestamps that name none", "")
    late_penalty: Penalty | None = _key("Taken from the points of late answers: `10%` or `10% per day`")
    resubmissions: Literal["latest", "first", "best"] = _key(
        "Which answer counts: `latest`, `first` or `best`", "latest"
    )
    feedback: Literal["instant", "held"] = _key(
        "`held` shows no verdict online until solutions are released, as for an exam", "instant"
    )
    practice: bool = _key("`false` offers no practice online until solutions are released", True)
    duration: Text = _key("Such as `90 minutes`. It makes an exam, with a cover and room for working", "")
    versions: int | None = _key("So many sets of data for the whole class, called A, B and so on", ge=1, le=26)
    cover: bool | None = _key("`true` or `false`: whether the title and instructions get a page of their own")
    distributions: dict[str, Annotated[Any, _shape(_part("DistributionKeys"))]] = _key(
        "Your own densities and mass functions", {}, max_length=10
    )
    logo: Text = _key("An image in the spec's folder", "")
    language: Language = _key("The language that a screen reader speaks the PDFs in, such as `de` or `en-GB`", "en")
    phrases: Text | dict[str, Text] = _key("Replacements for the fixed phrases, or a file of them", {})
    decimal_mark: Literal[".", ","] = _key('`.` (the default) or `","`', ".")


def json_schema() -> dict[str, Any]:
    """For completion in editors."""
    schema = AssignmentKeys.model_json_schema()
    for model in (
        ProblemKeys,
        PoolKeys,
        QuestionKeys,
        OptionKeys,
        VariableKeys,
        DefinitionKeys,
        CsvKeys,
        DistributionKeys,
    ):
        part = model.model_json_schema()
        schema["$defs"] |= part.pop("$defs", {}) | {model.__name__: part}
    problem = schema["$defs"]["ProblemKeys"]
    problem["anyOf"] = [{"required": problem.pop("required")}, {"required": ["use"]}]

    def linked(node: Any) -> Any:
        if isinstance(node, dict):
            is_link = str(node.get("title", "")).startswith("#/")
            return {"$ref": node["title"]} if is_link else {key: linked(each) for key, each in node.items()}
        return list(map(linked, node)) if isinstance(node, list) else node

    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **linked(schema),
        "title": "grader spec",
    }
