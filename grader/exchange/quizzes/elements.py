"""Writing XML. Text is escaped and never put in CDATA, so `]]>` needs no care."""

import re
from xml.etree.ElementTree import Element, indent, tostring

from grader.formula.numbers import Number, trimmed

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_DECIMALS = 40


def element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.text = "".join(each for each in content if isinstance(each, str))
    made.extend([each for each in content if not isinstance(each, str)])
    return made


def document(root: Element) -> bytes:
    indent(root, " ")
    text = _NOT_IN_XML.sub("", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def decimal(value: Number) -> str:
    """With a point and an ASCII minus, whatever the assignment's language."""
    return trimmed(value, _MOST_DECIMALS)
