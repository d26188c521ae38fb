"""Usage: against_cupy.py [EDGE]

Times the ten lowest eigenpairs of the 7-point Laplacian on a GPU, by weft and by CuPy. Each must
reach the known eigenvalues, and a relative residual of 1e-6.
"""

import sys
import time
from collections.abc import Callable

import cupy
import numpy as np
import scipy.sparse as sp
from cupyx.scipy.sparse import csr_matrix, linalg

import weft

PAIRS = 10
RTOL = 1e-6


def report(name: str, A: csr_matrix, exact: np.ndarray, search: Callable[[], tuple]) -> None:
    cupy.cuda.Device().synchronize()
    start = time.perf_counter()
    values, vectors = search()
    cupy.cuda.Device().synchronize()
    seconds = time.perf_counter() - start
    values = cupy.asarray(values)
    residual = float((cupy.linalg.norm(A @ vectors - vectors * values, axis=0) / values).max())
    error = np.abs(np.sort(values.get()) / exact - 1).max()
    print(f"{name:8} {seconds:7.3f} s, residual {residual:.1e}, error {error:.1e}", flush=True)


def compare(edge: int) -> None:
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(edge, edge))
    A = csr_matrix(sp.kronsum(sp.kronsum(line, line), line, "csr"))
    waves = 2 - 2 * np.cos(np.pi * np.arange(1, 6) / (edge + 1))
    exact = np.sort(np.add.outer(np.add.outer(waves, waves), waves), axis=None)[:PAIRS]
    guess = cupy.random.default_rng(1).standard_normal((A.shape[0], PAIRS))
    tol = RTOL * exact[0]  # CuPy's is absolute
    searches = {
        "weft": lambda: weft.eigs(A, k=PAIRS),
        "eigsh": lambda: linalg.eigsh(A, k=PAIRS, which="SA", tol=tol),
        "lobpcg": lambda: linalg.lobpcg(A, guess, largest=False, tol=tol, maxiter=3000),
    }
    for name, search in searches.items():
        report(name, A, exact, search)


if __name__ == "__main__":
    print("A small problem first, which loads the kernels:")
    compare(30)
    print("The measurement:")
    compare(int(sys.argv[1]) if len(sys.argv) > 1 else 128)
