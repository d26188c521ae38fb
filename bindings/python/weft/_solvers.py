"""Solves, multigrid and eigenvalues."""

import dataclasses
import threading
import warnings
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._arrays import Array, DType, adopt
from ._matrix import Matrix, Sparse, as_matrix, operand

Option: TypeAlias = str | float | bool | None


@dataclasses.dataclass(frozen=True)
class Info:
    """How a solve has ended. For several right-hand sides it is the worst one's, and `columns` has each one's."""

    converged: bool
    iterations: int
    residual: float
    inconsistency: float
    status: str
    solver: str
    precond: str
    reason: str
    advice: str
    columns: tuple["Info", ...] = dataclasses.field(default=(), repr=False)


class ConvergenceWarning(RuntimeWarning):
    """A solve hasn't converged, or b is far from a singular A's range. It still returns its best x."""


class NoConvergence(RuntimeError):
    """`eigs` hasn't converged. This holds the best pairs that it has found."""

    def __init__(self, info: Info, eigenvalues: Array, eigenvectors: Array) -> None:
        super().__init__(f"eigs didn't converge: {info.advice}")
        self.info = info
        self.eigenvalues = eigenvalues
        self.eigenvectors = eigenvectors

    def __reduce__(self) -> tuple[type["NoConvergence"], tuple[Info, Array, Array]]:
        return NoConvergence, (self.info, self.eigenvalues, self.eigenvectors)


def _text(options: dict[str, Option]) -> str:
    def spelt(name: str, value: Option) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
            return str(int(value))
        if not isinstance(value, str | int | float | np.generic):
            raise TypeError(f"{name} is a {type(value).__name__}, but an option is a word or a number")
        if len(str(value).split()) != 1:
            raise ValueError(f"{name} is {value!r}, but must be one word or number")
        return str(value)

    return " ".join(f"{name}={spelt(name, value)}" for name, value in options.items() if value is not None)


def _hints(A: Matrix, coordinates: Array, near_null_space: Array, null_space: Array) -> _core.Hints:
    def vectors(name: str, array: Array, dtype: DType) -> object:
        if array is None:
            return None
        library, array = adopt(array)
        if library.dtype_of(array).kind == "c" and dtype.kind != "c":
            raise TypeError(f"{name} is complex, but must be real")
        return A._place.lend(library.columns(array, dtype))

    is_constant = isinstance(null_space, str)
    if is_constant and null_space != "constant":
        raise ValueError(f"null_space is {null_space!r}, but must be 'constant' or an array")
    nodes = None if coordinates is None else adopt(coordinates)[1].T
    # Each look for Ctrl-C waits for a GPU, so a small matrix gets few.
    interval = 1 << min(max(26 - A._entries.bit_length(), 0), 8)
    return _core.Hints(
        A._core,
        vectors("coordinates", nodes, np.dtype(np.float64)),
        vectors("near_null_space", near_null_space, A.dtype),
        vectors("null_space", None if is_constant else null_space, A.dtype),
        is_constant,
        interval,
    )


def _operands(A: "Matrix | Solver", b: Array, x0: Array) -> tuple[Array, Array]:
    library, b = operand("b", b, A.dtype)
    shape = (A.shape[1], *b.shape[1:])
    if x0 is None:
        return b, library.zeros(shape, A.dtype)
    _, x = operand("x0", x0, A.dtype, copy=True)
    if tuple(x.shape) != shape:
        raise ValueError(f"x0 has the shape {tuple(x.shape)}, but must have {shape}")
    return b, x


def _info(results: list[Any]) -> Info:
    columns = tuple(Info(*result) for result in results)
    worst = max(columns, key=lambda info: (not info.converged, info.residual), default=None)
    if worst is None:
        return Info(True, 0, 0.0, 0.0, "converged", "", "", "", "")
    if not worst.converged:
        warnings.warn(f"{worst.solver} didn't converge: {worst.advice}", ConvergenceWarning, stacklevel=3)
    inconsistency = max(info.inconsistency for info in columns)
    if inconsistency > 1e-3:
        text = f"no x can match {inconsistency:.2%} of b, so x is the least squares solution"
        warnings.warn(text, ConvergenceWarning, stacklevel=3)
    return dataclasses.replace(worst, inconsistency=inconsistency, columns=columns)


def solve(
    A: Sparse,
    b: Array,
    x0: Array = None,
    *,
    coordinates: Array = None,
    near_null_space: Array = None,
    null_space: Array = None,
    space: str | None = None,
    **options: Option,
) -> tuple[Array, Info]:
    """Solves A x = b by a method that suits A, and returns x and an `Info`.

    b is a vector, or has a right-hand side in each column. The arithmetic is in the wider of its type and A's.
    `coordinates` has a row for each node of an elastic body. `null_space` has a singular A's null vectors as
    columns, or is "constant". The options are those of C++, such as rtol=1e-10 or precond="ilu".
    """
    library, b = adopt(b)
    matrix = as_matrix(A, library.dtype_of(b), space)
    b, x = _operands(matrix, b, x0)
    hints = _hints(matrix, coordinates, near_null_space, null_space)
    return x, _info(_core.solve(matrix._core, _text(options), hints, matrix._place.lend(b), matrix._place.lend(x)))


class _SetUp:
    """What is made from a matrix, and takes its new values. Threads take turns at it."""

    _core: _core.Solver | _core.Preconditioner

    def __init__(self, A: Matrix, space: str | None) -> None:
        self.shape = A.shape
        self.dtype = A.dtype
        self._place = A._place
        self._space = space
        self._turn = threading.Lock()

    def update_values(self, A: Sparse) -> None:
        """Takes new values on the same pattern, and keeps what of the set-up still suits them."""
        matrix = A if isinstance(A, Matrix) else Matrix(A, self.dtype, space=self._space)
        with self._turn:
            self._core.update_values(matrix._core)


class Solver(_SetUp):
    """`solve` with its set-up kept, for any number of right-hand sides. It has a copy of A."""

    _core: _core.Solver

    def __init__(
        self,
        A: Sparse,
        *,
        coordinates: Array = None,
        near_null_space: Array = None,
        null_space: Array = None,
        space: str | None = None,
        **options: Option,
    ) -> None:
        matrix = as_matrix(A, space=space)
        super().__init__(matrix, space)
        hints = _hints(matrix, coordinates, near_null_space, null_space)
        self._core = self._place.holding(_core.Solver(matrix._core, _text(options), hints))

    def solve(self, b: Array, x0: Array = None) -> tuple[Array, Info]:
        """Returns x and an `Info`, as `weft.solve` does."""
        b, x = _operands(self, b, x0)
        with self._turn:
            results = self._core.solve(self._place.lend(b), self._place.lend(x))
        return x, _info(results)


class Multigrid(_SetUp):
    """Algebraic multigrid, as the `M` of SciPy's and CuPy's solvers. It keeps no reference to A."""

    _core: _core.Preconditioner

    def __init__(
        self,
        A: Sparse,
        *,
        coordinates: Array = None,
        near_null_space: Array = None,
        block_size: int | None = None,
        space: str | None = None,
    ) -> None:
        matrix = as_matrix(A, space=space)
        super().__init__(matrix, space)
        hints = _hints(matrix, coordinates, near_null_space, None)
        self._core = self._place.holding(_core.Preconditioner(matrix._core, _text({"block_size": block_size}), hints))

    def matvec(self, r: Array) -> Array:
        """One V-cycle for r, or for each of its columns. The result has A's precision."""
        library, r = adopt(r)
        if library.dtype_of(r).kind == "c" and self.dtype.kind != "c":
            return self.matvec(r.real) + 1j * self.matvec(r.imag)
        r = library.columns(r, self.dtype)
        z = library.empty(tuple(r.shape), self.dtype)
        with self._turn:
            self._core.apply(self._place.lend(r), self._place.lend(z))
        self._place.hand_back(library)
        return z

    matmat = __matmul__ = __call__ = matvec


def eigs(
    A: Sparse,
    k: int = 6,
    M: Sparse = None,
    *,
    largest: bool = False,
    coordinates: Array = None,
    near_null_space: Array = None,
    rtol: float | None = None,
    max_iters: int | None = None,
    space: str | None = None,
) -> tuple[Array, Array]:
    """The k smallest or largest eigenvalues of A x = value M x in ascending order, and their vectors as columns.

    A and M are Hermitian, and M is positive definite. The values are a NumPy array. Raises `NoConvergence`.
    """
    if not isinstance(k, int | np.integer):
        raise TypeError(f"k is a {type(k).__name__}, but must be an integer; a mass matrix goes in M=")
    if isinstance(M, Multigrid):
        raise TypeError("M is the mass matrix, and not a preconditioner; eigs makes its own")
    matrix = as_matrix(A, space=space)
    if M is not None and (tuple(getattr(M, "shape", ())) != matrix.shape or isinstance(M, np.ndarray)):
        raise ValueError(f"M must be a sparse matrix of A's shape, {matrix.shape}")
    mass = None if M is None else as_matrix(M, matrix.dtype, space)
    if mass is not None and mass.dtype != matrix.dtype:
        matrix = as_matrix(A, mass.dtype, space)
    if not 0 <= k <= min(matrix.shape[0], 64):
        raise ValueError(f"k is {k}, but must be from 0 to {min(matrix.shape[0], 64)}")
    vectors = matrix._place.library.zeros((matrix.shape[0], k), matrix.dtype)
    found, result = _core.eigs(
        matrix._core,
        None if mass is None else mass._core,
        bool(largest),
        _text({"rtol": rtol, "max_iters": max_iters}),
        _hints(matrix, coordinates, near_null_space, None),
        matrix._place.lend(vectors),
    )
    values, info = np.array(found), Info(*result)
    if not info.converged:
        raise NoConvergence(info, values, vectors)
    return values, vectors
