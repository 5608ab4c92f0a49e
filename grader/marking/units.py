"""Which words after a number leave its value alone. A word that is not known here may change it."""

import re
from collections.abc import Collection

# Units by what they measure, with commas between units and spaces between one unit's spellings.
# Left out on purpose: K, k, M, B, T and mil, which also stand for thousands or millions, and cents and ppm.
_MEASURES = {
    "length": "nm, μm um micron micrometre micrometer, mm millimetre millimeter, cm centimetre centimeter, dm, "
    "m metre meter, km kilometre kilometer, in inch inches, ft foot feet, yd yard, mi mile",
    "area": "ha hectare, acre",
    "volume": "μl μL, ml mL cc millilitre milliliter, cl cL, dl dL, l L litre liter, gal gallon",
    "mass": "ng, μg ug mcg microgram, mg milligram, g gram gramme, kg Kg KG kilogram, t tonne, ton, oz ounce, lb pound",
    "time": "ns, μs, ms millisecond, s sec second, min minute, h hr hour, d day, wk week, month, yr year",
    "speed": "mph, kph kmh, knot",
    "temperature": "°C celsius, °F fahrenheit, kelvin",
    "angle": "° deg degree, rad radian",
    "force": "N newton, kN",
    "pressure": "Pa pascal, hPa, kPa, MPa, GPa, bar, atm, psi, mmHg",
    "energy": "J joule, kJ, MJ, cal calorie, kcal, Wh, kWh kwh, MWh",
    "power": "W watt, mW, kW kilowatt, MW, hp",
    "voltage": "V volt, mV, kV",
    "current": "A amp ampere, mA",
    "resistance": "Ω ohm",
    "frequency": "Hz hertz, kHz, MHz, GHz, rpm, bpm",
    "amount": "mol mole, mmol, μmol",
    "loudness": "dB decibel",
    "data": "byte, kB KB, MB, GB, TB",
    "consumption": "mpg",
    "money": "$ US$ USD CAD AUD NZD dollar, € EUR euro, £ GBP, ¥ JPY CNY yen yuan, ₹ INR Rs rupee, CHF franc, "
    "kr SEK NOK DKK, ₩ KRW, zł PLN, peso",
}
_UNITS = {
    spelling: (measure, unit.split()[0])
    for measure, units in _MEASURES.items()
    for unit in units.split(",")
    for spelling in unit.split()
}
_COUNTED = re.compile(
    r"(unit|point|pt|mark|item|person|people|student|patient|customer|child|children|observation|case|event|call|car"
    r"|arrival|accident|defect|error|trial|visit|df)s?"
)
_BETWEEN = ("per", "/", "*", "-")
_BEFORE = ("square", "sq", "cubic")
_AFTER = ("squared", "cubed")
_POWER = re.compile(r"(?<=[^\d\s.)])(?: ?\^ ?[({]?-?[1-3][)}]?)")
_WORD = re.compile(r"US\$|°?[^\W\d_]+|\S")
CURRENCY = r"(?:US)?\$|[€£¥₹₩]|USD|EUR|GBP|CHF|Rs\.?"


def _unit(word: str) -> tuple[str, str] | None:
    """Case matters in a symbol (m is not M), and not in a word."""
    spellings = [word, word.lower(), word.lower().removesuffix("s")] if len(word) > 2 else [word]
    return next((_UNITS[each] for each in spellings if each in _UNITS and (each == word or len(each) > 1)), None)


def _words(text: str) -> list[str]:
    text = text.replace("degrees of freedom", "df").replace("d.f", "df")
    text = re.sub(r"(?:°|[Dd]eg(?:rees?)?) ?([CF])(?:elsius|ahrenheit)?\b", r"°\1", text)
    return [word for word in _WORD.findall(_POWER.sub("", text)) if word not in "()."]


def _singular(word: str) -> str:
    return word.lower().removesuffix("s") if len(word) > 2 else word


def is_harmless(suffix: str, asked: str, names: Collection[str], is_money: bool) -> bool:
    """Whether the words after a number are only its unit.

    Where `kg` was asked, `kilograms` is harmless and `g` is not. `is_money` says that a currency sign came first.
    """
    words, own = _words(suffix), _words(asked)
    if suffix == asked or (words and list(map(_singular, words)) == list(map(_singular, own))):
        return True
    # The unit must start as the question's does: "1.6 million" is not "1.6 parts per million".
    own_words = [_singular(word) for word in own if word.isalpha()]
    own_units = {unit for unit in map(_unit, own) if unit}
    own_measures = {measure for measure, _ in own_units}
    is_money = is_money or any(unit and unit[0] == "money" for unit in map(_unit, [*words, *own]))
    if not words or words[0] in ("*", "-") or words[-1] in _BETWEEN or (is_money and words[0] in ("m", "mm")):
        return False
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word in _BETWEEN or (word in _BEFORE and _unit(after)) or (word in _AFTER and _unit(before)):
            continue
        if unit := _unit(word):
            is_other_size = unit[0] in own_measures and unit not in own_units
            # s and m are units far more often than they are the problem's quantities.
            is_quantity = len(word) == 1 and word in names and word not in ("s", "m") and unit not in own_units
            if is_other_size or is_quantity:
                return False
        elif not (_COUNTED.fullmatch(word.lower()) or _singular(word) in (own_words if before else own_words[:1])):
            return False
    return True
