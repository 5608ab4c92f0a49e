"""The child process of `Deriver`: each line that comes in asks for a derivation, and its findings go out."""

import json
import signal
import sys

from grader.formula.parser import FormulaError
from grader.solvers.distributions.own.accuracy import with_accuracy
from grader.solvers.distributions.own.algebra import Unsolved
from grader.solvers.distributions.own.density import Density, OwnDeclaration
from grader.solvers.distributions.own.findings import Findings
from grader.solvers.distributions.own.likelihood import Likelihood
from grader.solvers.distributions.own.symbolic import Family, find_moments


def main() -> None:
    # A background job inherits an ignored interrupt, and the time limit on each step needs it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for line in sys.stdin:
        declaration, known, methods = json.loads(line)
        print(_findings(Density(OwnDeclaration(**declaration), tuple(known)), methods).to_json(), flush=True)


def _findings(density: Density, methods: list[str]) -> Findings:
    findings = Findings(unsolved={each: "it was not asked for" for each in ("mle", "mom") if each not in methods})
    for method in methods:
        try:
            family = Family(density)
            if method == "mle":
                Likelihood(family).find(findings)
                findings.mle = with_accuracy(family, findings, findings.mle)
            else:
                find_moments(family, findings)
                findings.mom = with_accuracy(family, findings, findings.mom)
        except Unsolved as cause:
            findings.unsolved[method] = str(cause)
        except FormulaError:
            findings.unsolved[method] = "its derivation needs functions that formulas lack, so write it more simply"
    return findings


if __name__ == "__main__":
    main()
