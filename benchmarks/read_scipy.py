"""Usage: read_scipy.py FILE THREADS  Times SciPy's mmread and tocsr, as scaling.cpp times weft."""

import statistics
import sys
import time

import scipy
import scipy.io
from threadpoolctl import threadpool_limits


def main(path, threads):
    scipy.io.mminfo(path)  # loads the reader, so that its threads can be limited
    seconds = []
    with threadpool_limits(int(threads)):
        for _ in range(7):
            start = time.perf_counter()
            entries = scipy.io.mmread(path).tocsr().nnz
            seconds.append(time.perf_counter() - start)
    print(f"SciPy {scipy.__version__}: {entries} entries in {statistics.median(seconds):.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
