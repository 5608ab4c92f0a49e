"""The ways in which a heading, a field or a line can name a question."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from grader.exchange.submissions.model import QuestionName

_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_WORD = r"(?:(?:question|problem|exercise|answer|part|q)[\s._#]*)?"
_END = r"(?![^\W_])"
_LABELS = [
    re.compile(_WORD + pattern, re.IGNORECASE)
    for pattern in (
        rf"\(?(\d+)[._-]?([a-z]{{1,2}}){_END}\)?",  # 1c, 1c), 1.c
        r"(\d+)[.\s]*\(([a-z]{1,2})\)",  # 1(c)
        r"(\d+)\.?\s+([a-z]{1,2})(?:\)|(?=\s*(?:[:=.]|$)))",  # "1 c)", but not "1. A shop sells…"
        r"(\d+)()(?:\)|(?=\s*(?:[:=]|\.\s|$)))",  # a problem with one question
    )
]


class Questions:
    def __init__(self, questions: Sequence[QuestionName]) -> None:
        self._by_label = {question.label.casefold(): question.name for question in questions}
        spellings = Counter(question.name.casefold() for question in questions)
        self._by_name = {q.name.casefold(): q.name for q in questions if spellings[q.name.casefold()] == 1}
        self._by_name = {old.casefold(): q.name for q in questions for old in q.former_names} | self._by_name
        self._exact = {question.name for question in questions}
        self.count = len(questions)
        self.first_label = questions[0].label if questions else "1a"
        self.example = f"{questions[0].label} or {questions[0].name}" if questions else "1a"

    def find(self, heading: str) -> str | None:
        """The name of the question that a heading starts with."""
        found = self.split(unicodedata.normalize("NFKC", heading).strip())
        return found[0] if found else None

    def split(self, text: str) -> tuple[str, str] | None:
        """The name of the question that `text` starts with, and the rest of it."""
        if text in self._exact:
            return text, ""
        if start := _NAME.match(text):
            name = start[0] if start[0] in self._exact else self._by_name.get(start[0].casefold())
            if name:
                return name, text[start.end() :]
        for pattern in _LABELS:
            if label := pattern.match(text):
                name = self._by_label.get((label[1] + label[2]).casefold())
                return (name, text[label.end() :]) if name else None
        return None


def looks_like_question(text: str) -> bool:
    return any(pattern.match(text) for pattern in (*_LABELS, _NAME))
