"""Usage: against_scipy.py LIBWEFT_FOR_SCIPY [WORK...]

Times weft's host operations and SciPy's in turns, and prints weft's speed-ups. For `rcm` it prints
weft's bandwidth over SciPy's. WEFT_MATRIX_DIR adds the real matrices.
"""

import ctypes
import itertools
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
import scipy
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

ROUNDS = 7
GENERATED = 6


class Arrays(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int64) for name in ("rows", "cols", "entries")),
        *((name, ctypes.POINTER(ctypes.c_int)) for name in ("offsets", "columns")),
        ("values", ctypes.POINTER(ctypes.c_double)),
    ]

    @staticmethod
    def of(matrix: csr_array | coo_array) -> "Arrays":
        indices = matrix.coords if matrix.format == "coo" else (matrix.indptr, matrix.indices)
        return Arrays(*matrix.shape, matrix.nnz, *map(np.ctypeslib.as_ctypes, (*indices, matrix.data)))

    def copy(self) -> csr_array:
        parts = (self.values, self.entries), (self.columns, self.entries), (self.offsets, self.rows + 1)
        arrays = tuple(np.ctypeslib.as_array(data, (size,)) for data, size in parts)
        return csr_array(arrays, shape=(self.rows, self.cols), copy=True)


def load(path: str) -> ctypes.CDLL:
    weft = ctypes.CDLL(path)
    weft.matrix_name.restype = ctypes.c_char_p
    weft.matrix_name.argtypes = weft.make_matrix.argtypes = [ctypes.c_size_t]
    for name in ("make_matrix", "spgemm", "add", "transpose", "from_triplets", "rcm"):
        getattr(weft, name).restype = Arrays
    return weft


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    _result = work()  # freed after the clock is read
    return time.perf_counter() - start


def speedup(weft: ctypes.CDLL, ours: Callable[[], Arrays], theirs: Callable[[], csr_array]) -> float:
    expected = theirs()
    if abs(ours().copy() - expected).max() > 1e-12 * abs(expected).max():
        sys.exit("the results differ")
    times = []
    for _ in range(ROUNDS):
        weft.release()
        times.append((seconds(ours), seconds(theirs)))
    own, peer = map(statistics.median, zip(*times, strict=True))
    return peer / own


def scaling(weft: ctypes.CDLL, A: csr_array, B: csr_array) -> float:
    """The speed of two threads over that of one."""
    times = defaultdict(list)
    for _, threads in itertools.product(range(ROUNDS), (1, 2)):
        set_operands(weft, A, B, threads=threads)
        weft.release()
        times[threads].append(seconds(weft.spgemm))
    return statistics.median(times[1]) / statistics.median(times[2])


def set_operands(weft: ctypes.CDLL, *matrices: csr_array, threads: int = 1) -> None:
    for place, matrix in enumerate(matrices):
        weft.set_operand(place, Arrays.of(matrix), threads)


def bandwidth(A: csr_array) -> int:
    rows, columns = A.tocoo().coords
    return max(int(abs(rows - columns).max()), 1)


def sorted_product(A: csr_array, B: csr_array) -> csr_array:
    C = A @ B
    C.sort_indices()
    return C


def triplets(A: csr_array, order: str) -> coo_array:
    if order == "by_column":
        return A.tocsc().tocoo()
    listed = A.tocoo()
    if order == "by_row":
        return listed
    # Each entry comes twice.
    picks = np.random.default_rng(1).permutation(2 * A.nnz) % A.nnz
    return coo_array((listed.data[picks], tuple(axis[picks] for axis in listed.coords)), shape=A.shape)


def contests(weft: ctypes.CDLL, A: csr_array) -> Iterator[tuple[str, Callable[[], float]]]:
    """Each contest must run before the next is drawn, which changes weft's operands."""
    B = A if A.shape[0] == A.shape[1] else A.T.tocsr()
    set_operands(weft, A, B)
    yield "spgemm", lambda: speedup(weft, weft.spgemm, lambda: sorted_product(A, B))
    yield "spgemm_two_threads", lambda: scaling(weft, A, B)
    set_operands(weft, A, A)
    yield "transpose", lambda: speedup(weft, weft.transpose, lambda: A.T.tocsr())
    yield "add_same_pattern", lambda: speedup(weft, weft.add, lambda: A + A)
    moved = A[np.roll(np.arange(A.shape[0]), 1)]
    set_operands(weft, A, moved)
    yield "add", lambda: speedup(weft, weft.add, lambda: A + moved)

    def assemble(order: str) -> float:
        T = triplets(A, order)
        arrays = Arrays.of(T)
        return speedup(
            weft, lambda: weft.from_triplets(arrays), lambda: coo_array((T.data, T.coords), shape=A.shape).tocsr()
        )

    for order in ("by_row", "by_column", "shuffled"):
        yield f"triplets_{order}", lambda order=order: assemble(order)

    if A is B and ((A != 0) != (A.T != 0)).nnz == 0:
        permutation = reverse_cuthill_mckee(A, symmetric_mode=True)
        yield "rcm", lambda: bandwidth(weft.rcm().copy()) / bandwidth(A[permutation][:, permutation])


def main(library: str, *wanted: str) -> None:
    weft = load(library)
    figures = defaultdict(list)
    for index in itertools.takewhile(weft.matrix_name, itertools.count()):
        name = weft.matrix_name(index).decode()
        for work, run in contests(weft, weft.make_matrix(index).copy()):
            if not wanted or work in wanted:
                figure = run()
                figures[work, "generated" if index < GENERATED else "real"].append((figure, name))
                print(f"{work:20} {name:16} {figure:.2f}", flush=True)
    print(f"Against SciPy {scipy.__version__}:")
    for (work, group), found in sorted(figures.items()):
        mean = statistics.geometric_mean(figure for figure, _ in found)
        least, most = (f"{figure:.2f} ({name})" for figure, name in (min(found), max(found)))
        print(f"{work:20} {group:10} {mean:.2f}, from {least} to {most}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
