"""The arrays that the package passes around: their types, limits and common operations."""

from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
#: Class indices, from 0.
Labels: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[np.float64, tuple[int, int]]"
#: A row per point: dense on the plane, and sparse for text.
Matrix: TypeAlias = "Floats | Sparse"

_Scalar = TypeVar("_Scalar", bound=np.generic)

EPSILON = float(np.finfo(float).eps)
#: Squares of coordinates, and their sums, must stay far from overflow.
LARGEST_VALUE = 1e100
_BLOCK = 16_000


def blocks(array: NDArray[Any]) -> list[slice]:
    """Stretches of the last axis whose intermediate results stay in the processor's cache."""
    return stretches(array.shape[-1], _BLOCK)


def stretches(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def signs(positive: Mask) -> Floats:
    """±1. On shuffled classes this is several times quicker than `np.where`."""
    return (2 * positive.view(np.int8) - 1).astype(float)


def spread(count: int) -> Floats:
    """Shares from 0 to 1 that fill that range evenly, in an order with no period."""
    return np.asarray(np.arange(1, count + 1) * ((5**0.5 - 1) / 2) % 1)


def frozen(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Make the array read-only, so that threads and undo steps can share it."""
    array.flags.writeable = False
    return array
