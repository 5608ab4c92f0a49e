"""Every number that marking chooses, with its reason. docs/marking.md tells instructors the same."""

from grader.formula.numbers import Number

# No range reaches further from its answer than this share of it, or one unit in the last place. It is less than
# nearly any wrong method moves an answer, and more than careful rounding does.
LIMIT = Number(2, 100)

# What a sheet may ask students to carry. Nobody works with fewer digits, and a calculator shows no more.
FEWEST_DIGITS, MOST_DIGITS = 3, 10
# Where even the key's own route needs more, as a parabola through years does, it is a job for software.
SOFTWARE_DIGITS = 15

# A wrong method this many limits from a range stays apart from it, however either is rounded.
NEAR_LIMITS = 3

# One significant digit is a guess, and not a rounded answer. P-values are reported by decimals instead.
COARSE_DIGITS, COARSE_P_DECIMALS = 2, 2

# A point beyond the limit is met within this share of it and so many units, for the products that were rounded too.
POINT_SHARE, POINT_UNITS = Number(1, 1000), 2
# Someone who rounds too early may also leave a step or two unrounded.
EARLY_SHARE = Number(5, 1000)

# A wrong number within this factor of the right one was worked out from the data, and not made up.
SLIP_FACTOR = 2

# The ways to fill one formula from earlier answers that are tried. Their number doubles with each answer.
MOST_COMBINATIONS = 20_000

# A probability of so many counts may be added up by hand, term by term. Beyond that, it is looked up.
MOST_TERMS = 15

# Routes part on a wrong number. Work is followed that leaves the key's route so often, and more would only help luck.
MOST_DETOURS = 2

# The areas that head the columns of printed tables, one- and two-sided. A bound on a p-value uses these.
_THOUSANDTHS = "0 0.01 0.1 0.5 1 2 2.5 5 10 20 25 40 50 100 150 200 250 300 400 500 800 900 950 975 990 995 1000"
TABLE_LEVELS = frozenset(Number(each) / 1000 for each in _THOUSANDTHS.split())
# Every table has these, so a bound that skips one says less than the student could have read.
COMMON_LEVELS = tuple(map(Number, ("0.001", "0.01", "0.05", "0.1")))
# Likewise for an upper bound, where a two-sided table may end at 0.002 and has 0.2 and 0.5.
COMMON_UPPER_LEVELS = tuple(map(Number, ("0.002", "0.01", "0.05", "0.1", "0.2", "0.5")))
