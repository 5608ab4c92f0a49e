"""Exact linear algebra, enough for the normal equations and Newton's method."""

from operator import mul

from grader.formula.numbers import ONE, ZERO, Number, Undefined, bounded, denoised, subtract
from grader.formula.values import Column, Matrix, Value


def from_columns(*columns: Value) -> Matrix:
    """A number among the columns is repeated all the way down."""
    lengths = {len(column) for column in columns if type(column) is tuple}
    if len(lengths) > 1:
        raise Undefined(f"columns of {min(lengths)} and {max(lengths)} values are combined")
    length = max(lengths, default=1)
    return transposed([list(each) if type(each) is tuple else [each] * length for each in columns])


def transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def times(left: Matrix, right: Matrix) -> Matrix:
    if len(left[0]) != len(right):
        raise Undefined("the sizes of two matrices do not fit")
    columns = transposed(right)
    return [[_dot(row, column) for column in columns] for row in left]


def _dot(left: list[Number], right: list[Number]) -> Number:
    products = list(map(mul, left, right))
    return denoised(sum(products, ZERO), max(map(abs, products)))


def quadratic_forms(rows: Matrix, middle: Matrix) -> Column:
    """The diagonal of X·M·Xᵀ, without the rest of so large a matrix."""
    return tuple(map(_dot, times(rows, middle), rows))


def inverse(matrix: Matrix) -> Matrix:
    size = len(matrix)
    if size != len(matrix[0]):
        raise Undefined("only a square matrix has an inverse")
    rows = [[*row, *(ONE if i == j else ZERO for j in range(size))] for i, row in enumerate(matrix)]
    for place in range(size):
        pivot = next((i for i in range(place, size) if rows[i][place]), None)
        if pivot is None:
            raise Undefined("a matrix has no inverse")
        rows[place], rows[pivot] = rows[pivot], rows[place]
        leading = rows[place] = [bounded(entry / rows[place][place]) for entry in rows[place]]
        for i, row in enumerate(rows):
            if i != place and row[place]:
                rows[i] = [subtract(a, row[place] * b) for a, b in zip(row, leading, strict=True)]
    return [row[size:] for row in rows]


def is_invertible(matrix: Matrix) -> Number:
    try:
        inverse(matrix)
    except Undefined:
        return ZERO
    return ONE
