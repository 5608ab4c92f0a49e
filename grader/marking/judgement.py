"""What marking says of one answer."""

from typing import Literal, NamedTuple, get_args

from grader.formula.numbers import ZERO, Number
from grader.formula.tree import Expr
from grader.spec.model import Question

Verdict = Literal[
    "correct", "follow_through", "imprecise", "mistake", "wrong", "blank", "unreadable", "pending", "by_hand"
]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


class Judgement(NamedTuple):
    verdict: Verdict
    credit: Number = ZERO
    note: str = ""
    read_as: str = ""
    value: Number | None = None
    places: int | None = None  # as typed
    mistake: str = ""  # the wrong method's name
    rests_on: tuple[str, ...] = ()  # the ids of the earlier answers that the note cites
    may_be_invented: bool = False  # it follows from wrong numbers, and nothing in it shows work on the data
    is_fault: bool = False  # marking failed, and may succeed another time
    parts: tuple["Judgement", ...] = ()  # of an interval's limits
    formula: Expr | None = None  # a formula in free variables, as it was read
    is_close_call: bool = False  # near the answer without being the key's digits, so the range decided

    @classmethod
    def of(cls, question: Question, verdict: Verdict, note: str = "") -> "Judgement":
        return cls(verdict, question.credit[verdict], note)

    @property
    def rank(self) -> tuple[Number, int, bool]:
        """Where several verdicts apply, the one worth most wins, and then the earlier."""
        return self.credit, -VERDICTS.index(self.verdict), not self.may_be_invented
