"""Sparse matrices of SciPy, CuPy and PyTorch, as weft sees them."""

import copy
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _core
from ._arrays import Array, DType, Library, adopt, value_type

Sparse: TypeAlias = Any
Made = TypeVar("Made")


def _csr_arrays(A: Sparse) -> tuple[Array, Array, Array]:
    """The offsets, columns and values. They are A's own if that is CSR."""
    if hasattr(A, "tocsr"):
        if A.format in ("csc", "bsr") and isinstance(A.data, np.ndarray):
            A.check_format(full_check=True)  # SciPy's conversions trust the indices
        csr = A.tocsr()
        return csr.indptr, csr.indices[: csr.nnz], csr.data[: csr.nnz]
    if hasattr(A, "to_sparse_csr"):
        csr = A.detach().to_sparse_csr()
        if csr.values().ndim != 1:
            raise ValueError("A must be one matrix, with no batch and no dense dimension")
        return csr.crow_indices(), csr.col_indices(), csr.values()
    advice = "weft needs its entries" if hasattr(A, "matvec") else "try scipy.sparse.csr_array(A)"
    raise TypeError(f"A is a {type(A).__name__}, but must be a sparse matrix; {advice}")


class Place:
    """Where a matrix lives, and so its operands must. On a GPU that is the stream that was current at its making."""

    def __init__(self, library: Library, space: str | None) -> None:
        if space is not None and (space == "cuda") != (library.device >= 0):
            raise ValueError(f"space is {space!r}, but weft computes where A's arrays are, and doesn't move them")
        self.library = library
        self.stream = library.stream()
        self._stream_owner = library.stream_owner()
        self.space = self.holding(_core.Space(space or "", library.device, self.stream))

    def holding(self, made: Made) -> Made:
        """An object of _core, which from now on keeps the stream alive."""
        _core.keep_alive(made, self._stream_owner)
        return made

    def lend(self, array: Array) -> object:
        """The array for _core. On a GPU, DLPack makes weft's stream wait for the work that has written it."""
        if self.library.device < 0 or adopt(array)[0].device < 0:
            return array
        return array.__dlpack__(stream=self.stream or 1)

    def hand_back(self, library: Library) -> None:
        """Makes a queued result safe to use on the library's current stream."""
        if self.library.device >= 0 and library.stream() != self.stream:
            self.space.fence()


class Matrix:
    """A matrix that weft multiplies by: a view of CSR arrays, or from `tune` a snapshot.

    Other formats are converted, and so are values whose type isn't `dtype`. It serves as A in weft's solvers and in
    SciPy's.
    """

    shape: tuple[int, int]
    dtype: DType

    def __init__(self, A: Sparse, dtype: DType | None = None, *, space: str | None = None) -> None:
        if len(getattr(A, "shape", (0, 0))) != 2:
            raise ValueError(f"A has the shape {tuple(A.shape)}, but must have two dimensions")
        offsets, columns, values = _csr_arrays(A)
        library, values = adopt(values)
        self.shape = (int(A.shape[0]), int(A.shape[1]))
        self.dtype = value_type(library.dtype_of(values), *([] if dtype is None else [np.dtype(dtype)]))
        self._place = Place(library, space)
        self._entries = len(values)

        def indices(array: Array) -> object:
            narrow = library.dtype_of(array) == np.int32
            # SciPy sorts A in place, so a copy of the values needs a copy of their indices.
            copied = library.dtype_of(values) != self.dtype
            return self._place.lend(library.columns(array, np.dtype(np.int32 if narrow else np.int64), copy=copied))

        stored = self._place.lend(library.columns(values, self.dtype))
        view = _core.Matrix.view(self._place.space, *self.shape, indices(offsets), indices(columns), stored)
        self._core = self._place.holding(view)

    def __repr__(self) -> str:
        return f"<weft.Matrix of {self.shape[0]} x {self.shape[1]}, with {self._entries} entries of {self.dtype}>"

    def matvec(self, x: Array) -> Array:
        """A x, for a vector or the columns of a dense array."""
        library, x = operand("x", x, self.dtype)
        y = library.empty((self.shape[0], *x.shape[1:]), self.dtype)
        self._core.multiply(self._place.lend(x), self._place.lend(y))
        self._place.hand_back(library)
        return y

    matmat = __matmul__ = matvec


def operand(name: str, array: Array, dtype: DType, *, copy: bool = False) -> tuple[Library, Array]:
    """A dense array as _core takes it. Integers are converted, but nothing is rounded."""
    library, array = adopt(array)
    own = library.dtype_of(array)
    if own != dtype and own.kind not in "biu" and value_type(own, dtype) != dtype:
        raise TypeError(f"{name} is {own}, but A is {dtype}; convert one of them")
    if not 1 <= array.ndim <= 2:
        raise ValueError(f"{name} has {array.ndim} dimensions, but must have one or two")
    return library, library.columns(array, dtype, copy=copy)


def as_matrix(A: Sparse, dtype: DType | None = None, space: str | None = None) -> Matrix:
    if not isinstance(A, Matrix):
        return Matrix(A, dtype, space=space)
    if space is not None:
        raise ValueError("a weft.Matrix has its space already")
    return A


def tune(A: Sparse, *, space: str | None = None) -> Matrix:
    """A snapshot of A in the layout that multiplies fastest. Its products have the bits of A's."""
    tuned = copy.copy(as_matrix(A, space=space))
    tuned._core = tuned._place.holding(tuned._core.tuned())
    return tuned
