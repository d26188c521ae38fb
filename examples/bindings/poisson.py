"""Solves a Poisson problem on a square grid from Python."""

import numpy as np
import scipy.sparse as sp

import weft

side = 160
line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
A = sp.kronsum(line, line, "csr")
x, info = weft.solve(A, np.ones(side * side), rtol=1e-10)
middle = x[side * side // 2 + side // 2]
print(f"{info.solver} with {info.precond}: {info.iterations} iterations, and {middle:.12f} in the middle")
