"""Books and generated problems for descriptive statistics, tests and intervals."""

BOOKS = {}
KINDS = []
