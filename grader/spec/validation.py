"""Checking a part of a spec against its keys, with every fault in the author's terms."""

from typing import Any, TypeVar

from pydantic import ValidationError

from grader.formula.kinds import did_you_mean
from grader.spec.schema import Credit, Keys, OwnMistake
from grader.spec.source import Spot

Model = TypeVar("Model", bound=Keys)

_EXPECTED = {
    "string_type": "text or a formula is needed here. If it starts with { or [, put it in quotes",
    "dict_type": "write 'name: value' entries here",
    "model_type": "write 'name: value' entries here",
    "list_type": "write a list here: [a, b], or one '- item' a line",
    "tuple_type": "write two values here: [low, high]",
    "int_parsing": "a whole number is needed here",
    "decimal_parsing": "a number is needed here, with a decimal point",
    "bool_parsing": "write true or false",
}


def validated(model: type[Model], spot: Spot, short_for: str = "") -> Model | None:
    """Reports every fault, and goes on without the faulty keys where it can.

    Plain text in the place of keys stands for the key `short_for`.
    """
    entries = {short_for: spot.value} if short_for and isinstance(spot.value, str) else spot.value
    if not isinstance(entries, dict):
        spot.report(f"{_EXPECTED['dict_type']}, with the keys {', '.join(_required(model))}.")
        return None
    entries = {key: value for key, value in entries.items() if value is not None or key not in model.model_fields}
    try:
        return model.model_validate(entries)
    except ValidationError as error:
        faulty = {str(each["loc"][0]) for each in error.errors()}
        for each in error.errors():
            _report(model, spot, each)
    if faulty & set(_required(model)):
        return None
    try:
        return model.model_validate({key: value for key, value in entries.items() if key not in faulty})
    except ValidationError:  # the faulty key was another spelling of one that is needed
        return None


def _required(model: type[Keys]) -> list[str]:
    return [name for name, field in model.model_fields.items() if field.is_required()]


def _report(model: type[Keys], spot: Spot, error: Any) -> None:
    *path, last = error["loc"]
    for step in path:
        spot = spot[step] if step in getattr(spot.value, "places", ()) else spot
    inner: dict[str, type[Keys]] = {"credit": Credit, "mistakes": OwnMistake}
    owner = inner.get(path[0], model) if path else model
    if error["type"] == "extra_forbidden":
        advice = did_you_mean(last, owner.model_fields) or f" The keys here are {', '.join(owner.model_fields)}."
        spot[last].report(f"there is no key '{last}'.{advice}")
    elif error["type"] == "missing" and last in owner.model_fields:
        spot.report(f"'{last}' is missing. Add a line '{last}: …' ({owner.model_fields[last].description}).")
    else:
        message = _EXPECTED.get(error["type"]) or error["msg"].removeprefix("Value error, ").replace("Input", "it")
        typed = f" (found '{error['input'][:40]}')" if isinstance(error["input"], str) else ""
        (spot[last] if last in getattr(spot.value, "places", ()) else spot).report(f"{message}{typed}.")
