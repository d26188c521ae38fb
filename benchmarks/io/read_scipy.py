"""Usage: read_scipy.py WEFT_BENCHMARK_READ THREADS FILE...

Times weft's reader, and SciPy's mmread and tocsr, in turns on each file.
"""

import os
import statistics
import subprocess
import sys
import time

import scipy
import scipy.io
from threadpoolctl import threadpool_limits

ROUNDS = 21


def read_by_weft(program, threads, path):
    environment = {**os.environ, "OMP_NUM_THREADS": threads}
    seconds, entries = subprocess.check_output([program, path], env=environment).split()
    return float(seconds), int(entries)


def read_by_scipy(threads, path):
    scipy.io.mminfo(path)  # loads the reader, so that its threads can be limited
    with threadpool_limits(int(threads)):
        start = time.perf_counter()
        entries = scipy.io.mmread(path).tocsr().nnz
        return time.perf_counter() - start, entries


def main(program, threads, *paths):
    for path in paths:
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(read_by_weft(program, threads, path))
            theirs.append(read_by_scipy(threads, path))
        if len({entries for _, entries in ours + theirs}) != 1:
            sys.exit(f"{path}: the readers disagree on the number of entries")
        for name, reads in (("weft", ours), (f"SciPy {scipy.__version__}", theirs)):
            seconds = [took for took, _ in reads]
            median = statistics.median(seconds)
            print(f"{path}, {name}: {median:.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
