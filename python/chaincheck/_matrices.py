"""Lists, NumPy arrays, SciPy's sparse matrices and pandas frames as the library's chains."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Any, NamedTuple

from . import _native, _states
from ._errors import Error
from ._numbers import Number, as_number

DOUBLE_PLACES = 9
SINGLE_PLACES = 5


class Matrix(NamedTuple):
    chain: _native.Chain
    keys: Sequence[Hashable]
    originals: Sequence[Any]
    # The decimal places to which the entries are good, if they are floats.
    places: int | None
    is_rates: bool = False

    @property
    def name(self) -> str:
        return "Q" if self.is_rates else "K"


def read(matrix: Any, states: Iterable[Any] | None, is_rates: bool) -> Matrix:
    if isinstance(states, str | Set):
        raise TypeError("states must be a list, in the order of the rows")
    names: Sequence[Any] | None
    names = states if states is None or isinstance(states, range) else list(states)
    if hasattr(matrix, "columns") and hasattr(matrix, "iloc"):
        matrix, names = _from_frame(matrix, names)
    size = _size(matrix)
    if names is not None and len(names) != size:
        raise Error(f"there are {len(names)} states for a matrix of {size} rows")
    names = range(size) if names is None else names
    keys = names if isinstance(names, range) else [_states.key(name) for name in names]
    if not isinstance(keys, range) and len(set(keys)) < size:
        [(again, _)] = Counter(keys).most_common(1)
        raise Error(f"the state {_states.text(again)} is listed twice")
    given = size if keys == range(size) else keys

    if hasattr(matrix, "shape"):
        rows, columns, values = _coordinates(matrix)
        if values.dtype.kind == "f":
            places = DOUBLE_PLACES if values.dtype.itemsize >= 8 else SINGLE_PLACES
            arrays = rows.astype("=i8"), columns.astype("=i8"), values.astype("=f8")
            rows, columns, values = (array.tobytes() for array in arrays)
            chain = _native.Chain.from_arrays(given, is_rates, rows, columns, values, places)
            return Matrix(chain, keys, names, places, is_rates)
        cells: Iterable[Any] = zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)
    else:
        cells = ((i, j, x) for i, row in enumerate(matrix) for j, x in enumerate(row))
    entries = [(i, j, entry) for i, j, x in cells if (entry := _entry(x, i, j))]
    has_floats = any(isinstance(entry, float) for _, _, entry in entries)
    chain = _native.Chain(given, is_rates, entries)
    return Matrix(chain, keys, names, DOUBLE_PLACES if has_floats else None, is_rates)


def _size(matrix: Any) -> int:
    if hasattr(matrix, "shape"):
        shape = tuple(matrix.shape)
        if len(shape) != 2 or shape[0] != shape[1]:
            raise Error(f"the matrix must be square, but its shape is {shape}")
        return int(shape[0])
    if not _is_list(matrix) or not all(map(_is_list, matrix)):
        raise TypeError("a matrix is a list of rows, an array, a sparse matrix or a data frame")
    for place, row in enumerate(matrix):
        if len(row) != len(matrix):
            raise Error(f"the matrix has {len(matrix)} rows, but row {place} has length {len(row)}")
    return len(matrix)


def _is_list(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes | Mapping | Set)


def _coordinates(matrix: Any) -> tuple[Any, Any, Any]:
    import numpy

    if hasattr(matrix, "tocsr"):
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
        moves = matrix.tocoo(copy=False)
        return moves.row, moves.col, moves.data
    if hasattr(matrix, "mask") and numpy.ma.is_masked(matrix):
        raise Error("the matrix has masked entries\n  help: if they are 0, use .filled(0)")
    array = numpy.asarray(matrix)
    # Among objects, None is false but is no 0.
    is_kept = array != 0 if array.dtype.kind in "biuf" else numpy.ones(array.shape, bool)
    rows, columns = is_kept.nonzero()
    return rows, columns, array[rows, columns]


def _entry(value: Any, row: int, column: int) -> Number:
    try:
        found = Fraction(value) if isinstance(value, str) else as_number(value)
    except (ValueError, ZeroDivisionError):
        found = None
    if found is None:
        raise Error(f"the entry in row {row} and column {column} is no number: {value!r}")
    return found


def _from_frame(frame: Any, names: Sequence[Any] | None) -> tuple[Any, Sequence[Any] | None]:
    """Columns are matched to rows by label. Labels that only count give way to names."""
    rows, columns = frame.index.tolist(), frame.columns.tolist()
    if len(rows) != len(columns):
        raise Error(
            f"the frame has {len(rows)} rows and {len(columns)} columns\n"
            "  help: give each state one of each, and keep the labels of the rows in the index"
        )
    counting = list(range(len(rows)))
    column_order = _order(columns, rows)
    if column_order is None:
        is_shared = set(map(str, rows)) & set(map(str, columns))
        if is_shared or counting not in (rows, columns):
            raise Error(
                f"the rows are {_states.text(rows)}, but the columns {_states.text(columns)}\n"
                "  help: give each state one row and one column, under the same label"
            )
        rows, column_order = columns if rows == counting else rows, counting
    row_order = counting if names is None else _order(rows, names)
    if row_order is None and rows != counting:
        raise Error(f"the states are not the labels of the frame, {_states.text(rows)}")
    row_order = row_order or counting
    array = frame.iloc[row_order, [column_order[row] for row in row_order]].to_numpy()
    return array, rows if names is None else names


def _order(labels: Sequence[Any], wanted: Sequence[Any]) -> list[int] | None:
    """The place of each wanted label. A CSV file's header has as text what its index has not."""
    places = {str(_states.key(label)): place for place, label in enumerate(labels)}
    order = [places.get(str(_states.key(label)), -1) for label in wanted]
    return order if sorted(order) == list(range(len(labels))) else None
