"""The child process of `derive`: a declaration as JSON comes in, and the findings go out."""

import json
import signal
import sys

from grader.formula.parser import FormulaError
from grader.solvers.distributions.own.algebra import Unsolved
from grader.solvers.distributions.own.density import Density, OwnDeclaration
from grader.solvers.distributions.own.findings import Findings
from grader.solvers.distributions.own.likelihood import Likelihood
from grader.solvers.distributions.own.symbolic import Family, find_moments


def main() -> None:
    # A background job inherits an ignored interrupt, and the time limit on each step needs it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    density, findings = Density(OwnDeclaration(**json.load(sys.stdin))), Findings()
    for method in ("mle", "mom"):
        try:
            if method == "mle":
                Likelihood(Family(density)).find(findings)
            else:
                find_moments(Family(density), findings)
        except Unsolved as cause:
            findings.unsolved[method] = str(cause)
        except FormulaError:
            findings.unsolved[method] = "its derivation needs functions that formulas lack, so write it more simply"
    print(findings.to_json())


if __name__ == "__main__":
    main()
