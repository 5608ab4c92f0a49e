"""python -m tests.simulation [STUDENTS]: how fairly generated or shipped problems are marked."""

import argparse
import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce

from tests.simulation.run import ALONE, HONEST, HONEST_PER_VARIANT, WRONG_METHOD, Tally, shipped, simulate

_VARIANTS_OF_GENERATED = 4


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("students", nargs="?", type=int, default=10_000, help="honest ones, at least")
    parser.add_argument("--seed", default="simulation")
    parser.add_argument("--shipped", action="store_true", help="the shipped problems, in the place of generated ones")
    parser.add_argument("--only", nargs="+", metavar="ID", help="these shipped problems, or generated ones by number")
    parser.add_argument("--show", nargs="+", default=[], metavar="WORD", help="print the work behind these measures")
    options = parser.parse_args()
    sittings = math.ceil(options.students / HONEST_PER_VARIANT)
    numbers = [str(each) for each in range(math.ceil(sittings / _VARIANTS_OF_GENERATED))]
    problems = options.only or (list(shipped()) if options.shipped else numbers)
    variants = math.ceil(sittings / len(problems))
    with ProcessPoolExecutor() as pool:
        tallies = pool.map(partial(simulate, variants=variants, seed=options.seed), problems)
        tally = reduce(Tally.add, tallies)
    print(f"{len(problems)} problems, {variants} variants of each")
    for measure, tries in sorted(tally.tries.items()):
        hits = tally.hits[measure]
        print(f"{measure}: {hits:g} of {tries:,} ({hits / tries:.2%})")
        for (each, where), count in tally.cases.most_common():
            if each == measure and any(word in measure for word in options.show):
                print(f"    {count} {where}\n{tally.examples[each, where]}")
    return int(any(tally.hits[measure] for measure in (HONEST, WRONG_METHOD, ALONE)))


if __name__ == "__main__":
    raise SystemExit(main())
