"""The solvers of a first course: description, and tests and intervals for means, proportions and counts."""
