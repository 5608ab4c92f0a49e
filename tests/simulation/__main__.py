"""python -m tests.simulation [STUDENTS]: how fairly the shipped problems are marked."""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce

from tests.simulation.run import HONEST_PER_VARIANT, Tally, shipped, simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=10_000, help="of each kind, at least")
    parser.add_argument("--seed", default="simulation")
    parser.add_argument("--only", nargs="+", metavar="ID", choices=list(shipped()), help="these problems")
    parser.add_argument("--show", nargs="+", default=[], metavar="MEASURE", help="print a student's work")
    options = parser.parse_args()
    problems = options.only or list(shipped())
    variants = math.ceil(options.students / HONEST_PER_VARIANT / len(problems))
    with ProcessPoolExecutor() as pool:
        tallies = pool.map(partial(simulate, variants=variants, seed=options.seed), problems)
        tally = reduce(Tally.add, tallies)
    print(f"{len(problems)} problems, {variants} variants of each")
    for measure, tries in tally.tries.items():
        hits = tally.hits[measure]
        print(f"{measure}: {hits:g} of {tries:,} ({hits / tries:.2%})")
        for (each, where), count in tally.cases.most_common():
            if each == measure:
                print(f"    {count} {where}")
                if measure in options.show:
                    print(tally.examples[each, where])
    return int(bool(tally.hits["honest"] or tally.hits["wrong method"]))


if __name__ == "__main__":
    raise SystemExit(main())
