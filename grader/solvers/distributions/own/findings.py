"""What is derived from an author's distribution, as text in the formula language."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from grader.solvers.distributions.declaration import Accuracy, Estimate, Moment, Statistic


@dataclass
class Findings:
    statistics: list[Statistic] = field(default_factory=list)
    loglik: str = ""
    scores: dict[str, str] = field(default_factory=dict)
    concavity: str = ""  # the second derivative, where it is certain to be negative
    information: dict[str, str] = field(default_factory=dict)
    is_information_observed: bool = False
    mle: list[Estimate] = field(default_factory=list)
    matches: list[Moment] = field(default_factory=list)  # the moments that tell the parameters apart
    moments: dict[Moment, str] = field(default_factory=dict)  # those with a closed form
    mom: list[Estimate] = field(default_factory=list)  # only in closed form
    unsolved: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Findings":
        fields = json.loads(text)
        fields["statistics"] = [Statistic(**each | {"also": tuple(each["also"])}) for each in fields["statistics"]]
        for method in ("mle", "mom"):
            fields[method] = list(map(_estimate, fields[method]))
        return cls(**fields)


def _estimate(fields: dict[str, Any]) -> Estimate:
    accuracy = fields["accuracy"] and Accuracy(**fields["accuracy"])
    fields.update(also=tuple(fields["also"]), accuracy=accuracy)
    return Estimate(**fields)
