"""Books and generated problems for linear, logistic and Poisson models, and further likelihood."""

BOOKS = {}
KINDS = []
